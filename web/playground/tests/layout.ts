// The keyboard, narrow screens, and light and dark.

import assert from "node:assert/strict";
import { test } from "node:test";

import { SHADER, expectTexts } from "./playground.ts";
import { shared as playground } from "./site.ts";

const { page } = playground;

void test("Tab passes through every control and both editors", async () => {
  await playground.load(SHADER, { optimize: "size" });
  await expectTexts(playground.problems, ["No problems"]);
  await page.getByLabel("Stage").focus();
  const stops = [
    ["combobox", "Target"],
    ["combobox", "Optimize"],
    ["checkbox", "Keep names"],
    ["button", "Copy link"],
    ["button", "Download"],
    ["combobox", "Example"],
    ["textbox", "GLSL source"],
    ["tab", "SPIR-V"],
    ["textbox", "Compiled output"],
  ] as const;
  for (const [role, name] of stops) {
    await page.keyboard.press("Tab");
    const focused = page.getByRole(role, { name }).and(page.locator(":focus"));
    assert.equal(await focused.count(), 1, name);
  }
});

void test("the arrow keys move among the tabs", async () => {
  await playground.load(SHADER);
  await page.getByRole("tab", { name: "SPIR-V" }).focus();
  const steps = { ArrowLeft: "WGSL", ArrowRight: "SPIR-V", End: "WGSL", Home: "SPIR-V" };
  for (const [key, name] of Object.entries(steps)) {
    await page.keyboard.press(key);
    await expectTexts(page.getByRole("tab", { selected: true }), [name]);
    await expectTexts(page.locator(":focus"), [name]);
    await page.getByRole("tabpanel", { name }).waitFor();
  }
});

/** How light the text and the ground of the shader's pane are, from 0 to 255. */
function lightness(): Promise<number[]> {
  return page.getByRole("region", { name: "Shader" }).evaluate((pane) => {
    const { color, backgroundColor } = getComputedStyle(pane);
    return [color, backgroundColor].map((rgb) => Number(rgb.match(/\d+/g)?.[1]));
  });
}

void test("the page fits wide and narrow screens, in light and dark", async () => {
  await page.getByLabel("Example").selectOption("Lighting");
  await playground.settled();
  await playground.goToLine(18);
  await playground.line(playground.output, "Pow").and(page.locator(".lit")).waitFor();

  for (const width of [320, 390, 800, 1280]) {
    await page.setViewportSize({ width, height: 760 });
    for (const box of await page.locator("html, .bar").all()) {
      assert.equal(await box.evaluate((one) => one.scrollWidth - one.clientWidth), 0);
    }
    for (const id of ["#source", "#output"]) {
      const box = await page.locator(id).boundingBox();
      assert.ok(box && box.width > 300 && box.height > 150, `${id} at ${String(width)}`);
    }

    for (const colorScheme of ["dark", "light"] as const) {
      await page.emulateMedia({ colorScheme });
      const [text = 0, ground = 0] = await lightness();
      assert.ok((colorScheme === "dark" ? text - ground : ground - text) > 180);
      await playground.photograph(`${String(width)}-${colorScheme}`);
    }
  }
});
