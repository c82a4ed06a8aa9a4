/**
 * A GLSL compiler and the tools for SPIR-V. In a browser, `await init()` once. Every other call is
 * synchronous, and throws a `SpirantError` for bad input and a `TypeError` for a bad option.
 */

import * as glue from "../wasm/spirant_compiler.js";
import { type Module, moduleBytes, type Text, textBytes } from "./bytes.js";
import { type Diagnostic, SpirantError } from "./errors.js";
import { Host } from "./host.js";
import { Instance, type WasmSource } from "./instance.js";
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

export interface Shader {
  /** The module. It has been validated. */
  words: Uint32Array<ArrayBuffer>;
  stage: Stage;
  warnings: Diagnostic[];
}

const instance = new Instance(glue, new URL("../wasm/spirant_compiler_bg.wasm", import.meta.url));

/**
 * Loads the WebAssembly, by default from beside this file. In Node.js the first call of any
 * function does that.
 */
export function init(source?: WasmSource): Promise<void> {
  return instance.init(source);
}

/** Compiles GLSL to SPIR-V. */
export function compile(source: Text, options: CompileOptions = {}): Shader {
  const [words, host] = runOnGlsl(glue.compile, source, options);
  return { words: words as Shader["words"], stage: host.stage, warnings: host.warnings };
}

/** The text of a shader after preprocessing. */
export function preprocess(
  source: Text,
  options: CompileOptions = {},
): { text: string; warnings: Diagnostic[] } {
  const [text, host] = runOnGlsl(glue.preprocess, source, options);
  return { text, warnings: host.warnings };
}

/** The module of an assembly text. It is not validated. */
export function assemble(text: Text, options: AssembleOptions = {}): Uint32Array<ArrayBuffer> {
  return run(glue.assemble, textBytes(text), options) as Uint32Array<ArrayBuffer>;
}

/** The assembly text of a module, which need not be valid. */
export function disassemble(module: Module, options: DisassembleOptions = {}): string {
  return run(glue.disassemble, moduleBytes(module), options);
}

/** Throws the first rule that a module breaks. */
export function validate(module: Module, options: ValidateOptions = {}): void {
  run(glue.validate, moduleBytes(module), options);
}

/** Optimizes a valid module, and validates the result. */
export function optimize(module: Module, options: OptimizeOptions = {}): Uint32Array<ArrayBuffer> {
  return run(glue.optimize, moduleBytes(module), options) as Uint32Array<ArrayBuffer>;
}

/** Joins modules into one, resolves their imports, and validates the result. */
export function link(modules: Module[], options: LinkOptions = {}): Uint32Array<ArrayBuffer> {
  const parts = modules.map(moduleBytes);
  const lengths = parts.map((part) => part.length);
  const joined = new Uint8Array(lengths.reduce((sum, length) => sum + length, 0));
  let end = 0;
  for (const part of parts) {
    joined.set(part, end);
    end += part.length;
  }
  const words = run((bytes, json) => glue.link(bytes, lengths, json), joined, options);
  return words as Uint32Array<ArrayBuffer>;
}

/** A module's entry points, descriptors, block layouts, inputs, outputs and constants. */
export function reflect(module: Module): Reflection {
  return JSON.parse(run(glue.reflect, moduleBytes(module), {})) as Reflection;
}

function runOnGlsl<T>(
  tool: (source: Uint8Array, options: string, host: Host) => T,
  source: Text,
  { include, ...options }: CompileOptions,
): [T, Host] {
  const host = new Host(instance, include);
  const all = {
    ...options,
    defines: pairs(options.defines),
    bindingBases: pairs(options.bindingBases),
    limits: pairs(options.limits),
  };
  return [run((bytes, json) => tool(bytes, json, host), textBytes(source), all, host), host];
}

/** Unlike an object in JSON, pairs keep their order. What is no mapping stays, to be refused. */
function pairs(mapping: unknown): unknown {
  if (mapping instanceof Map) return [...mapping];
  if (typeof mapping !== "object" || mapping === null || Array.isArray(mapping)) return mapping;
  return Object.entries(mapping).filter(([, value]) => value !== undefined);
}

/** Calls the Rust side, and makes errors of what `thrown` in `compiler/src/lib.rs` gives. */
function run<T>(
  tool: (input: Uint8Array, options: string) => T,
  input: Uint8Array,
  options: object,
  host?: Host,
): T {
  const json = JSON.stringify(options);
  try {
    return instance.call(() => tool(input, json));
  } catch (thrown) {
    if (thrown instanceof Error) throw thrown;
    if (typeof thrown === "string") throw new TypeError(thrown, { cause: thrown });
    const [message, diagnostics] = thrown as [string, string];
    const cause = host?.cause === undefined ? undefined : { cause: host.cause };
    throw new SpirantError(message, JSON.parse(diagnostics) as Diagnostic[], cause);
  }
}
