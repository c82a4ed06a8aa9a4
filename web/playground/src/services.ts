// The page's workers. Each has its own WebAssembly, which loads when it is first called.

import { Service } from "./service.ts";
import type { CompilerCalls } from "./workers/compiler.ts";
import compilerUrl from "./workers/compiler.ts?worker&url";
import type { EditorCalls } from "./workers/editor.ts";
import editorUrl from "./workers/editor.ts?worker&url";
import type { WgslCalls } from "./workers/wgsl.ts";
import wgslUrl from "./workers/wgsl.ts?worker&url";

export const compiler = new Service<CompilerCalls>("compiler", compilerUrl);
export const editor = new Service<EditorCalls>("editor", editorUrl);
export const wgsl = new Service<WgslCalls>("WGSL writer", wgslUrl);
