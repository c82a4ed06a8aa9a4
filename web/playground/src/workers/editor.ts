// Answers with the Rust in `wasm/`.

import { expose } from "comlink";

import init, { Editor, type TextView, report } from "../../generated/spirant_playground.js";
import { type State, targetOf } from "../state.ts";

let editor: Editor | undefined;

function open(state: State): Editor {
  editor ??= new Editor();
  editor.open(state.source, state.stage, targetOf(state));
  return editor;
}

const calls = {
  async load(): Promise<void> {
    const url = new URL("../../generated/spirant_playground_bg.wasm", import.meta.url);
    await init({ module_or_path: url });
  },

  check: (state: State) => open(state).check(),
  hover: (state: State, offset: number) => open(state).hover(offset),
  complete: (state: State, offset: number) => open(state).complete(offset),

  /** The text of a view, or why the module has none. */
  report(view: TextView, words: Uint32Array): string | Error {
    try {
      return report(view, words);
    } catch (error) {
      if (error instanceof WebAssembly.RuntimeError || error instanceof RangeError) throw error;
      return error as Error;
    }
  },

  linkListing: (state: State, listing: string, words: Uint32Array, debug: Uint32Array) =>
    open(state).linkListing(listing, words, debug),
  linkText: (state: State, view: TextView, text: string) => open(state).linkText(view, text),
};

export type EditorCalls = typeof calls;
expose(calls);
