// The whole state as the fragment of a link, which a browser sends to no server.

import { LEVELS, STAGES, type State, TARGETS, VIEWS, choice } from "./state.ts";

/** A short link could otherwise unpack to gigabytes. */
const MAX_SOURCE_BYTES = 1 << 20;

/** Throws if the shader is too large for a link. */
export async function toFragment(state: State): Promise<string> {
  const source = new Blob([state.source]);
  if (source.size > MAX_SOURCE_BYTES) throw new Error("too large");

  const packed = source.stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return new URLSearchParams({
    stage: state.stage,
    target: state.target,
    optimize: state.optimize,
    ...(state.keepsNames && { names: "all" }),
    view: state.view,
    source: base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", ""),
  }).toString();
}

/** Throws if the fragment is damaged or too large. The format's checksum covers the shader. */
export async function fromFragment(fragment: string): Promise<State> {
  const fields = new URLSearchParams(fragment);
  return {
    stage: choice(STAGES, fields.get("stage")),
    target: choice(TARGETS, fields.get("target")),
    optimize: choice(LEVELS, fields.get("optimize")),
    keepsNames: fields.get("names") === "all",
    view: choice(VIEWS, fields.get("view")),
    source: await unpack(fields.get("source") ?? ""),
  };
}

async function unpack(text: string): Promise<string> {
  const binary = atob(text.replaceAll("-", "+").replaceAll("_", "/"));
  const bytes = Uint8Array.from(binary, (letter) => letter.charCodeAt(0));

  // Each piece is unpacked whole, so small ones let the limit stop it early.
  const piece = 1024;
  let next = 0;
  const packed = new ReadableStream<BufferSource>({
    pull(stream) {
      if (next < bytes.length) stream.enqueue(bytes.subarray(next, (next += piece)));
      else stream.close();
    },
  });

  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, stream) {
      size += chunk.length;
      if (size > MAX_SOURCE_BYTES) throw new Error("too large");
      stream.enqueue(chunk);
    },
  });
  const unpacked = packed.pipeThrough(new DecompressionStream("deflate")).pipeThrough(limit);
  return new Response(unpacked).text();
}
