/**
 * A GLSL compiler and the tools for SPIR-V. In a browser, `await init()` once. Every other call is
 * synchronous, and throws a `SpirantError` for bad input and a `TypeError` for a bad option.
 */

import * as compilerGlue from "../wasm/spirant_compiler.js";
import * as toolsGlue from "../wasm/spirant_tools.js";
import { type Module, moduleBytes, type Text, textBytes, type WasmSource } from "./bytes.js";
import { type Diagnostic, SpirantError } from "./errors.js";
import { Host } from "./host.js";
import { Instance } from "./instance.js";
import type {
  AssembleOptions,
  CompileOptions,
  DisassembleOptions,
  LinkOptions,
  OptimizeOptions,
  Stage,
  ValidateOptions,
} from "./options.js";
import type { Reflection } from "./reflection.js";

export * from "./errors.js";
export type * from "./options.js";
export type * from "./reflection.js";
export type { Module, Text, WasmSource };

type Words = Uint32Array<ArrayBuffer>;

export interface Shader {
  /** The module. It has been validated. */
  words: Words;
  stage: Stage;
  warnings: Diagnostic[];
}

/** Where the two parts come from. By default they are beside this file. */
export interface InitOptions {
  /** It has `compile`, `preprocess`, `validate` and `disassemble`. */
  compiler?: WasmSource;
  /**
   * It has the other calls, and the optimizer that `compile` needs for `optimize`, `names` and the
   * target `webgpu`. With `false` it is left to a later `init`.
   */
  tools?: WasmSource | false;
}

// Bundlers find a file by just this form of `new URL`.
const compiler = new Instance(
  compilerGlue,
  new URL("../wasm/spirant_compiler_bg.wasm", import.meta.url),
);
const tools = new Instance(toolsGlue, new URL("../wasm/spirant_tools_bg.wasm", import.meta.url));

/** Loads the WebAssembly. In Node.js each call loads what it needs, so this is optional. */
export async function init(options: InitOptions = {}): Promise<void> {
  await Promise.all([
    compiler.init(options.compiler),
    options.tools === false ? undefined : tools.init(options.tools),
  ]);
}

/** Compiles GLSL to SPIR-V. */
export function compile(source: Text, options: CompileOptions = {}): Shader {
  const bytes = textBytes(source);
  const json = glslOptions(options);
  const host = new Host(compiler, options.include);
  let words = run(compiler, () => compilerGlue.generate(bytes, json, host), host);
  if (host.needsOptimizer) {
    const generated = moduleBytes(words);
    words = run(tools, () => toolsGlue.finish(generated, json));
  }
  return { words: words as Words, stage: host.stage, warnings: host.warnings };
}

/** The text of a shader after preprocessing. */
export function preprocess(
  source: Text,
  options: CompileOptions = {},
): { text: string; warnings: Diagnostic[] } {
  const bytes = textBytes(source);
  const json = glslOptions(options);
  const host = new Host(compiler, options.include);
  const text = run(compiler, () => compilerGlue.preprocess(bytes, json, host), host);
  return { text, warnings: host.warnings };
}

/** The module of an assembly text. It is not validated. */
export function assemble(text: Text, options: AssembleOptions = {}): Words {
  return runTool(tools, toolsGlue.assemble, textBytes(text), options) as Words;
}

/** The assembly text of a module, which need not be valid. */
export function disassemble(module: Module, options: DisassembleOptions = {}): string {
  return runTool(compiler, compilerGlue.disassemble, moduleBytes(module), options);
}

/** Throws the first rule that a module breaks. */
export function validate(module: Module, options: ValidateOptions = {}): void {
  runTool(compiler, compilerGlue.validate, moduleBytes(module), options);
}

/** Optimizes a valid module, and validates the result. */
export function optimize(module: Module, options: OptimizeOptions = {}): Words {
  return runTool(tools, toolsGlue.optimize, moduleBytes(module), options) as Words;
}

/** Joins modules into one, resolves their imports, and validates the result. */
export function link(modules: Module[], options: LinkOptions = {}): Words {
  const parts = modules.map(moduleBytes);
  const lengths = parts.map((part) => part.length);
  const joined = new Uint8Array(lengths.reduce((sum, length) => sum + length, 0));
  let end = 0;
  for (const part of parts) {
    joined.set(part, end);
    end += part.length;
  }
  return runTool(
    tools,
    (all, json) => toolsGlue.link(all, lengths, json),
    joined,
    options,
  ) as Words;
}

/** A module's entry points, descriptors, block layouts, inputs, outputs and constants. */
export function reflect(module: Module): Reflection {
  return JSON.parse(runTool(tools, toolsGlue.reflect, moduleBytes(module), {})) as Reflection;
}

function glslOptions(options: CompileOptions): string {
  return JSON.stringify({
    ...options,
    include: undefined,
    defines: pairs(options.defines),
    bindingBases: pairs(options.bindingBases),
    limits: pairs(options.limits),
  });
}

/** Unlike an object in JSON, pairs keep their order. What is no mapping stays, to be refused. */
function pairs(mapping: unknown): unknown {
  if (mapping instanceof Map) return [...mapping];
  if (typeof mapping !== "object" || mapping === null || Array.isArray(mapping)) return mapping;
  return Object.entries(mapping).filter(([, value]) => value !== undefined);
}

function runTool<T>(
  instance: Instance,
  tool: (input: Uint8Array, options: string) => T,
  input: Uint8Array,
  options: object,
): T {
  const json = JSON.stringify(options);
  return run(instance, () => tool(input, json));
}

/** Calls the Rust side, and makes an error of the JSON that it throws. */
function run<T>(instance: Instance, work: () => T, host?: Host): T {
  let failure: { message: string; diagnostics?: Diagnostic[] };
  try {
    return instance.call(work);
  } catch (thrown) {
    if (typeof thrown !== "string") throw thrown;
    failure = JSON.parse(thrown) as typeof failure;
  }

  if (!failure.diagnostics) throw new TypeError(failure.message);
  const cause = host?.cause === undefined ? undefined : { cause: host.cause };
  throw new SpirantError(failure.message, failure.diagnostics, cause);
}
