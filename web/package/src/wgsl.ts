/** WGSL for WebGPU, written by naga. It has WebAssembly of its own, which loads apart. */

import * as glue from "../wasm/spirant_wgsl.js";
import { type Module, moduleBytes, type WasmSource } from "./bytes.js";
import { type Diagnostic, SpirantError } from "./index.js";
import { Instance } from "./instance.js";

const instance = new Instance(glue, new URL("../wasm/spirant_wgsl_bg.wasm", import.meta.url));

/** Loads the WebAssembly for `toWgsl`. In Node.js the first call of that does it. */
export function init(source?: WasmSource): Promise<void> {
  return instance.init(source);
}

/**
 * The WGSL of a module that was compiled for the target `webgpu`. For any other, the WGSL may have
 * another layout or meaning.
 */
export function toWgsl(module: Module): string {
  const bytes = moduleBytes(module);
  try {
    return instance.call(() => glue.translate(bytes));
  } catch (message) {
    if (typeof message !== "string") throw message;
    const diagnostic: Diagnostic = {
      severity: "error",
      code: "other",
      message,
      place: null,
      related: [],
      included_from: [],
      notes: [],
      help: null,
    };
    throw new SpirantError(message, [diagnostic]);
  }
}
