// Compiles with the npm package.

import { expose } from "comlink";
import {
  type CompileOptions,
  type Diagnostic,
  SpirantError,
  compile,
  disassemble,
  init,
} from "spirant";

import type { Problem, Span } from "../../generated/spirant_playground.js";
import { type State, fileName, targetOf } from "../state.ts";

export interface Compiled {
  problems: Problem[];
  /** It is missing if there are errors. */
  module?: { words: Uint32Array<ArrayBuffer>; milliseconds: number };
}

function options(state: State): CompileOptions {
  const { stage, optimize, keepsNames } = state;
  const common = { name: fileName(state), stage, target: targetOf(state), optimize };
  return keepsNames ? { ...common, names: "all" } : common;
}

/** The compiler counts the bytes of a line, and JavaScript the UTF-16 units of the whole text. */
function spanOf(place: Diagnostic["place"], source: string): Span {
  if (!place) return { from: 0, to: 0 };
  const lines = source.split("\n", place.line);
  const line = new TextEncoder().encode(lines.pop());
  const start = lines.reduce((sum, earlier) => sum + earlier.length + 1, 0);
  const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  const offset = (bytes: number): number => start + decoder.decode(line.subarray(0, bytes)).length;
  return { from: offset(place.column - 1), to: offset(place.column - 1 + place.length) };
}

function problemsOf(diagnostics: readonly Diagnostic[], source: string): Problem[] {
  return diagnostics.map(({ place, severity, code, message, notes, help }) => ({
    span: spanOf(place, source),
    severity,
    code,
    message: [message, place?.label, ...notes, help].filter(Boolean).join("\n"),
    fixes: [],
  }));
}

let optimizer: Promise<void> | undefined;

const calls = {
  load: () => init({ tools: false }),
  loadOptimizer: () => (optimizer ??= init()),

  /** The module that the user asks for. */
  compile(state: State): Compiled {
    try {
      const start = performance.now();
      const { words, warnings } = compile(state.source, options(state));
      const module = { words, milliseconds: performance.now() - start };
      return { module, problems: problemsOf(warnings, state.source) };
    } catch (error) {
      if (!(error instanceof SpirantError)) throw error;
      return { problems: problemsOf(error.diagnostics, state.source) };
    }
  },

  /** The same with its lines and names, which tell where its instructions come from. */
  debugBuild: (state: State) => compile(state.source, { ...options(state), debug: "lines" }).words,

  /** The same with its names, and under WebGPU with the types that the host sees. */
  reflectionBuild: (state: State) =>
    compile(state.source, { ...options(state), names: "all", forReflection: true }).words,

  disassemble: (words: Uint32Array) => disassemble(words),
};

export type CompilerCalls = typeof calls;
expose(calls);
