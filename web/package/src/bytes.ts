/** A SPIR-V module: its words, or the bytes of a `.spv` file. */
export type Module = Uint32Array | Uint8Array | ArrayBuffer;

/** Text, or the bytes of a file in UTF-8. */
export type Text = string | Uint8Array | ArrayBuffer;

/**
 * Where WebAssembly comes from: an address, a `Response`, its bytes or a `WebAssembly.Module`. The
 * types of Node.js lack the last.
 */
export type WasmSource = string | object;

const encoder = new TextEncoder();

export function moduleBytes(module: Module): Uint8Array {
  if (ArrayBuffer.isView(module)) {
    return new Uint8Array(module.buffer, module.byteOffset, module.byteLength);
  }
  // Unlike `instanceof`, this also knows a buffer from another frame or a test runner's sandbox.
  const type = Object.prototype.toString.call(module);
  if (type === "[object ArrayBuffer]") return new Uint8Array(module);
  throw new TypeError(`expected a typed array or an ArrayBuffer, and got ${type}`);
}

export function textBytes(text: Text): Uint8Array {
  return typeof text === "string" ? encoder.encode(text) : moduleBytes(text);
}
