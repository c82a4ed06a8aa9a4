// The right side: each view, the lines that light up, and the module that is downloaded.

import assert from "node:assert/strict";
import { test } from "node:test";
import { compile, disassemble, init } from "spirant";

import { SHADER, eventually, expectTexts } from "./playground.ts";
import { shared as playground } from "./site.ts";

const { page, source, output, problems, status } = playground;
const [litSource, litOutput] = [source.locator(".lit"), output.locator(".lit")];

void test("every example but that of mistakes compiles without a warning", async () => {
  const examples = page.getByLabel("Example");
  const names = await examples.locator("option:enabled").allTextContents();
  assert.equal(names.pop(), "Three mistakes");
  for (const name of names) {
    await examples.selectOption(name);
    await playground.settled();
    await expectTexts(status, [/bytes of SPIR-V/]);
    await expectTexts(problems, ["No problems"]);
  }
});

void test("a line lights up its instructions, and an instruction its line", async () => {
  for (const optimize of ["none", "performance"] as const) {
    await playground.load(SHADER, { optimize });
    await playground.goToLine(8);
    await expectTexts(litOutput.filter({ hasText: /Sqrt|OpVectorTimesScalar/ }), [/Sqrt/]);
    await expectTexts(litSource, ["float level = sqrt(scene.gain);"]);

    await playground.line(output, "OpVectorTimesScalar").hover();
    await expectTexts(litSource, ["color = vec4(scene.tint * level, 1.0);"]);
  }
});

void test("the cursor of the output leads too", async () => {
  await playground.load(SHADER);
  await output.press("ControlOrMeta+End");
  await page.keyboard.press("ArrowUp");
  await page.keyboard.press("ArrowUp");
  await expectTexts(litSource, ["color = vec4(scene.tint * level, 1.0);"]);
});

void test("a search finds what is out of sight", async () => {
  await playground.load(SHADER);
  await output.press("ControlOrMeta+f");
  await page.keyboard.type("VectorTimes");
  await page.keyboard.press("Enter");
  await expectTexts(litSource, ["color = vec4(scene.tint * level, 1.0);"]);
  await playground.photograph("search");
  await page.keyboard.press("Escape");
});

void test("the other views are linked by names", async () => {
  await playground.load(SHADER);
  await playground.goToLine(4);
  const members = {
    Reflection: ["12 4 float gain"],
    Rust: ["pub gain: f32,", "assert!(::core::mem::offset_of!(Scene, gain) == 12);"],
    C: ["float gain; // float", /^static_assert\(offsetof\(shader_Scene, gain\) == 12/],
    "C++": ["float gain; // float", /^static_assert\(offsetof\(Scene, gain\) == 12/],
    WGSL: ["gain: f32,"],
  };
  for (const [view, lines] of Object.entries(members)) {
    await playground.view(view);
    await expectTexts(litOutput, lines);
    await playground.photograph(`view-${view}`);
  }
  assert.equal(await page.getByLabel("Target").inputValue(), "webgpu");
  await playground.line(output, "var<private> color").hover();
  await expectTexts(litSource, ["layout(location = 0) out vec4 color;"]);
});

void test("during an error, another view shows the last shader that compiled", async () => {
  await playground.load(SHADER);
  await playground.goToLine(8);
  await page.keyboard.type("@");
  await playground.view("Reflection");
  await playground.line(output, "Scene, 16 bytes").waitFor();
  await expectTexts(status, [/Showing the last module that compiled/]);
});

void test("the download is the module that is shown, and that the package gives", async () => {
  await init();
  await playground.load(SHADER);
  await page.getByLabel("Target").selectOption("Vulkan 1.3");
  await page.getByLabel("Optimize").selectOption("For size");
  const options = { stage: "frag", target: "vulkan1.3", optimize: "size" } as const;
  const { words } = compile(SHADER, options);

  const { name, bytes } = await playground.download();
  assert.equal(name, "shader.frag.spv");
  assert.deepEqual(new Uint32Array(new Uint8Array(bytes).buffer), words);
  const listing = disassemble(words).trimEnd();
  assert.doesNotMatch(listing, /OpLine|OpName|OpString/);
  await eventually(async () => {
    assert.deepEqual(await output.locator(".cm-line").allTextContents(), listing.split("\n"));
  });

  await page.getByLabel("Keep names").check();
  await playground.line(output, 'OpName %scene "scene"').waitFor();
});

void test("the stage counts", async () => {
  await playground.load("#version 450\nvoid main() { gl_Position = vec4(0); }");
  await expectTexts(source.locator(".cm-lintRange-error"), ["gl_Position"]);
  await page.getByLabel("Stage").selectOption("Vertex");
  await playground.line(output, "OpEntryPoint Vertex").waitFor();
  await expectTexts(problems, ["No problems"]);
});
