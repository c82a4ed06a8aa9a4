// Writes WGSL with the npm package.

import { expose } from "comlink";
import { init, toWgsl } from "spirant/wgsl";

const calls = {
  load: () => init(),

  /** The text, or why there is none. The package recovers from its own traps. */
  write(words: Uint32Array): string | Error {
    try {
      return toWgsl(words);
    } catch (error) {
      return new Error((error as Error).message);
    }
  },
};

export type WgslCalls = typeof calls;
expose(calls);
