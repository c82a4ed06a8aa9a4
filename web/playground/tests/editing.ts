// The left side: diagnostics, quick fixes, hover and completion.

import assert from "node:assert/strict";
import { test } from "node:test";

import { SHADER, eventually, expectTexts } from "./playground.ts";
import { shared as playground } from "./site.ts";

const { page, source, output, problems, status } = playground;
const { keyboard } = page;

/** Each character here has another length in UTF-8 than in UTF-16. */
const WIDE = "/* é語😀 */";

void test("the output follows the keys, and an error leaves it in place", async () => {
  await playground.load(SHADER);
  await playground.goToLine(8);
  await keyboard.type(" level = cos(level)");
  await expectTexts(status, ["1 error. Showing the last module that compiled."]);
  await expectTexts(problems, [/^error \d+:\d+ expected ;/]);
  assert.match(await output.innerText(), /OpEntryPoint Fragment/);
  assert.ok(await page.getByRole("button", { name: "Download" }).isDisabled());

  await keyboard.type(";");
  await expectTexts(output.locator(".lit", { hasText: "Cos" }), [/OpExtInst %float %\d+ Cos/]);
  await expectTexts(problems, ["No problems"]);
});

void test("an output that changes stays scrolled to its line", async () => {
  await playground.load(SHADER.replace("main() {", `main() {${" color += 1.0;".repeat(60)}`));
  await playground.goToLine(1);
  const scroller = page.locator("#output .cm-scroller");
  await scroller.evaluate((element) => (element.scrollTop = 2000));
  await playground.line(output, "OpFAdd").waitFor();

  await keyboard.insertText("\n#extension GL_EXT_scalar_block_layout : require");
  await expectTexts(playground.line(source, "#extension"), [/require$/]);
  await playground.settled();
  await page.evaluate(() => new Promise(requestAnimationFrame));
  assert.equal(await scroller.evaluate((element) => element.scrollTop), 2000);
});

void test("quick fixes mend the example of mistakes", async () => {
  await page.getByLabel("Example").selectOption("Three mistakes");
  await expectTexts(status, ["3 errors."]);
  const enable = page.getByRole("button", { name: "Enable GL_EXT_nonuniform_qualifier" });
  await enable.waitFor();
  await playground.photograph("errors");
  await enable.click();
  await expectTexts(problems, [/smoothstpe/, /expected vec4, found vec3/]);
  await page.getByRole("button", { name: "Change to smoothstep" }).click();
  await expectTexts(problems, [/expected vec4, found vec3/]);
});

void test("a lint is a warning, and the shader still compiles", async () => {
  await playground.load(SHADER.replace("void main", "float spare() { return 1.0; }\nvoid main"));
  await expectTexts(source.locator(".cm-lintRange-warning"), ["spare"]);
  await expectTexts(status, [/bytes of SPIR-V/]);
});

void test("places stay right after characters outside ASCII", async () => {
  await playground.load(`// ${WIDE}\n${SHADER.replace("* level", `* ${WIDE} levle`)}`);
  await page.getByRole("button", { name: "Change to level" }).waitFor();
  await expectTexts(source.locator(".cm-lintRange-error"), ["levle"]);
  await page.getByRole("button", { name: "Change to level" }).click();
  await playground.line(source, `* ${WIDE} level, 1.0);`).waitFor();

  await keyboard.press("ControlOrMeta+k");
  await expectTexts(page.getByRole("tooltip"), ["float level"]);
  await keyboard.press("Escape");
  await page.getByRole("tooltip").waitFor({ state: "detached" });
});

void test("an error that only the finished module shows is marked too", async () => {
  const text = `#version 450\n// ${WIDE}\nlayout(location = 0) ${WIDE} flat in double wide;
    layout(location = 0) out float o; void main() { o = float(wide); }`;
  await playground.load(text, { target: "webgpu" });
  await expectTexts(problems, [/^error 3:\d+ WebGPU lacks 64-bit/]);
  await expectTexts(source.locator(".cm-lintRange-error"), ["wide"]);
});

void test("hover gives a member's type, offset and comment", async () => {
  await playground.load(SHADER);
  await expectTexts(source.locator(".token-type", { hasText: "Scene" }), ["Scene"]);
  const box = await source.getByText("float", { exact: true }).first().boundingBox();
  assert.ok(box);
  await page.mouse.move(box.x + box.width + 20, box.y + box.height / 2, { steps: 2 });
  await expectTexts(page.getByRole("tooltip"), [/^float gain.*offset 12.*How bright it is\.$/]);
  await playground.photograph("hover");
});

void test("completion offers the members after a dot", async () => {
  // The line is at the bottom, where the list of problems grows toward it.
  await playground.load(SHADER.replace("void main", `${"\n".repeat(40)}void main`));
  await source.press("ControlOrMeta+End");
  await keyboard.press("ArrowUp");
  await keyboard.press("End");
  await keyboard.insertText(` ${WIDE} level += `);
  await keyboard.type("scene.");
  const options = page.getByRole("listbox").locator(".cm-completionLabel");
  await expectTexts(options, ["tint", "gain"]);
  await expectTexts(problems, [/^error/]);
  await eventually(async () => {
    assert.ok(((await options.first().boundingBox())?.y ?? 0) > 0);
  });
  await playground.photograph("completion");
  await keyboard.type("ga");
  await expectTexts(options, ["gain"]);
  await options.click();
  await playground.line(source, "level += scene.gain").waitFor();
});

void test("what a false condition skips is dimmed", async () => {
  await playground.load(`${SHADER}\n#if 0\nskipped\n#endif\n`);
  await expectTexts(source.locator(".inactive"), ["skipped"]);
});

void test("a shader's text is never markup", async () => {
  const markup = "<img src=x onerror=alert(1)>";
  const commented = SHADER.replace("How bright it is.", markup);
  const printing = commented
    .replace("450", "450\n#extension GL_EXT_debug_printf : require")
    .replace("float level", `debugPrintfEXT("${markup}"); float level`);
  await playground.load(printing);
  await playground.line(output, `OpString "${markup}"`).waitFor();

  await playground.load(`${commented}\n#error ${markup}`);
  await problems.filter({ hasText: "onerror" }).waitFor();
  await playground.goToLine(8);
  for (let step = 0; step < 3; step++) await keyboard.press("ArrowLeft");
  await keyboard.press("ControlOrMeta+k");
  await eventually(async () => {
    assert.ok((await page.getByRole("tooltip").innerText()).endsWith(markup));
  });
  assert.equal(await page.locator("main img[onerror]").count(), 0);
});
