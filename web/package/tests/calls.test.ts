import assert from "node:assert/strict";
import { test } from "node:test";

import * as spirant from "spirant";
import { toWgsl } from "spirant/wgsl";

const KERNEL = `#version 450
layout(local_size_x = 8) in;
layout(binding = 3) buffer Data { float values[]; };
void main() { values[gl_GlobalInvocationID.x] *= SCALE; }`;
const OPTIONS = { stage: "comp", defines: { SCALE: 2.5 } } as const;
const INCLUDING = '#version 450\n#include "a.glsl"\nvoid main() {}';

/** The `SpirantError` that a call throws. */
function failure(call: () => unknown): spirant.SpirantError {
  try {
    call();
  } catch (error) {
    assert(error instanceof spirant.SpirantError, String(error));
    return error;
  }
  assert.fail("it has not thrown");
}

await test("a module goes through every tool", () => {
  const { words, stage, warnings } = spirant.compile(KERNEL, OPTIONS);
  assert.deepEqual([stage, warnings], ["comp", []]);
  spirant.validate(words, { target: "vulkan1.0" });

  const text = spirant.disassemble(words, { rawIds: true });
  assert.match(text, /OpConstant %\d+ 2.5/);
  const again = spirant.assemble(text, { preserveNumericIds: true });
  assert.deepEqual(again.subarray(5), words.subarray(5));

  const optimized = spirant.optimize(words, { names: "none" });
  assert(optimized.length < words.length);
  assert.deepEqual(
    spirant.compile(KERNEL, { ...OPTIONS, optimize: "performance" }).words,
    optimized,
  );
  assert.equal(spirant.reflect(optimized).ssbos?.[0]?.binding, 3);

  const vertex = spirant.compile("#version 450\nvoid main() {}", { name: "a.vert" }).words;
  const modes = spirant.reflect(spirant.link([words, vertex])).entryPoints?.map(({ mode }) => mode);
  assert.deepEqual(modes, ["comp", "vert"]);
  assert.match(spirant.preprocess(KERNEL, OPTIONS).text, /\*= 2\.5;/);
});

await test("a module for WebGPU becomes WGSL", () => {
  const { words } = spirant.compile(KERNEL, { ...OPTIONS, target: "webgpu" });
  assert.match(toWgsl(words), /@compute @workgroup_size\(8, 1, 1\)/);
  assert.equal(failure(() => toWgsl(words.subarray(0, 9))).diagnostics.length, 1);
  assert.match(toWgsl(words), /@compute/);
});

await test("a module may be any view of its bytes", () => {
  const { words } = spirant.compile(KERNEL, OPTIONS);
  const padded = new Uint8Array(words.byteLength + 1);
  padded.set(new Uint8Array(words.buffer), 1);
  for (const module of [words.buffer, padded.subarray(1), Buffer.from(words.buffer)]) {
    assert.equal(spirant.disassemble(module), spirant.disassemble(words));
  }
  assert.throws(() => spirant.disassemble("text" as never), TypeError);
});

await test("a file as people save it gives the same module", () => {
  const { words } = spirant.compile(KERNEL, OPTIONS);
  const saved = `\ufeff${KERNEL.replaceAll("\n", "\r\n")} // caf\u00e9 \ud800`;
  for (const source of [saved, Buffer.from(saved), Buffer.from(`${KERNEL} // \xff`, "latin1")]) {
    assert.deepEqual(spirant.compile(source, OPTIONS).words, words);
  }
});

await test("errors and warnings are data", () => {
  const error = failure(() => spirant.compile(KERNEL, { name: "scale.comp" }));
  assert.match(error.message, /--> scale\.comp:4:50/);
  const place = { file: "scale.comp", line: 4, column: 50, length: 5, label: "" };
  assert.deepEqual(
    error.diagnostics.map((one) => [one.code, one.place]),
    [["undeclared-name", place]],
  );

  const source = "#version 450\nvoid main() { int spare; }";
  const { warnings } = spirant.compile(source, { stage: "comp", lint: true, optimize: "size" });
  assert.deepEqual(
    warnings.map(({ code }) => code),
    ["unused-variable"],
  );
});

await test("a bad option is a TypeError", () => {
  const bad: object[] = [{ autoBinding: true }, { defines: { SCALE: NaN } }, { defines: "A" }];
  for (const options of bad) {
    assert.throws(() => spirant.compile(KERNEL, { ...OPTIONS, ...options }), TypeError);
  }
});

await test("includes come from the callback alone", () => {
  const requests: spirant.IncludeRequest[] = [];
  const include = (request: spirant.IncludeRequest): spirant.Source | string => {
    requests.push(request);
    return request.isRelative ? { name: "lib/a.glsl", text: "#include <b>" } : "int fromB;";
  };
  const { text } = spirant.preprocess(INCLUDING, { name: "main.vert", include });
  assert.match(text, /int fromB;/);
  assert.deepEqual(requests, [
    { name: "a.glsl", isRelative: true, from: "main.vert", depth: 1 },
    { name: "b", isRelative: false, from: "lib/a.glsl", depth: 2 },
  ]);

  const source = `#version 450\n#include "${import.meta.filename}"`;
  assert.match(failure(() => spirant.compile(source, OPTIONS)).message, /`include` was not given/);
});

await test("a callback that fails gives an error at its directive", () => {
  const cause = new Error("the disk is gone");
  const callbacks: [() => unknown, RegExp][] = [
    [() => undefined, /has no such file/],
    [() => 7, /expected a typed array/],
    [() => Promise.resolve(""), /must not be asynchronous/],
    [() => assert.fail(cause), /the disk is gone/],
  ];
  for (const [callback, message] of callbacks) {
    const include = callback as () => string;
    const error = failure(() => spirant.compile(INCLUDING, { ...OPTIONS, include }));
    assert.match(error.message, message);
    assert.equal(error.diagnostics[0]?.place?.line, 2);
    assert.equal(error.cause === cause, error.message.includes(cause.message));
  }
});

await test("a callback may compile", () => {
  const include = (): string =>
    `layout(binding = 0) uniform sampler2D ${spirant.compile(KERNEL, OPTIONS).stage}_inside;`;
  const { words } = spirant.compile(INCLUDING, { ...OPTIONS, include });
  assert.match(spirant.disassemble(words), /%comp_inside/);
});

await test("the deepest nesting fits the stack, and deeper is refused", () => {
  const shapes = [
    (depth: number) => `x = ${"(-".repeat(depth / 2)}x${")".repeat(depth / 2)};`,
    (depth: number) => `x = ${"abs(".repeat(depth)}x${")".repeat(depth)};`,
    (depth: number) => `${"if (x > 0) ".repeat(depth)}x--;`,
    (depth: number) => `x = ${"SAME(".repeat(depth)}x${")".repeat(depth)};`,
  ];
  for (const shape of shapes) {
    const start = "#version 450\n#define SAME(a) a\nshared int x;";
    const compile = (depth: number): spirant.Shader =>
      spirant.compile(`${start} void main() { ${shape(depth)} }`, {
        stage: "comp",
        optimize: "performance",
      });
    assert.equal(compile(250).stage, "comp");
    assert.match(failure(() => compile(2000)).message, /256/);
  }
});

await test("an instance that has trapped is replaced", () => {
  const { words } = spirant.compile(KERNEL, OPTIONS);

  // Each level of this takes more of the stack, until one of the calls traps.
  const endless = (): string => spirant.preprocess(INCLUDING, { include: endless }).text;
  for (let round = 0; round < 3; round += 1) {
    assert.throws(endless, /ran out of memory or stack/);
    assert.deepEqual(spirant.compile(KERNEL, OPTIONS).words, words);
  }
});
