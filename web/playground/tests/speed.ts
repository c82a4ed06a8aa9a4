// Prints how long the page takes to answer a key. `npm run speed` runs it.

import fs from "node:fs";
import { test } from "node:test";

import { shared as playground } from "./site.ts";

const KEYS = 15;

/** A shader with five lines for each function, all of which reach the module. */
function generated(functions: number): string {
  const numbers = Array.from({ length: functions }, (_, index) => String(index));
  const bodies = numbers.map(
    (number) => `vec4 step${number}(vec4 x) {
    x = mix(x, sin(x * ${number}.5), 0.25);
    return x.x > 0.5 ? x.wzyx : normalize(x);
}\n`,
  );
  const calls = numbers.map((number) => `    color = step${number}(color);\n`);
  return `#version 450
layout(location = 0) out vec4 color;
${bodies.join("")}void main() {
    color = gl_FragCoord;
${calls.join("")}    color *= 1.0;
}\n`;
}

/** The milliseconds from the next key to the frame that has it, and to that with its output. */
function timeNextKey(): { times: Promise<number[]> } {
  const panel = document.getElementById("output") as HTMLElement;
  const frame = (): Promise<number> =>
    new Promise((resolve) => {
      requestAnimationFrame(() => {
        setTimeout(() => {
          resolve(performance.now());
        });
      });
    });
  const key = new Promise<Event>((resolve) => {
    addEventListener("keydown", resolve, { once: true, capture: true });
  });
  const answer = new Promise((resolve) => {
    const observer = new MutationObserver(() => {
      if (panel.ariaBusy === "false") resolve(undefined);
    });
    observer.observe(panel, { attributeFilter: ["aria-busy"] });
  });
  const all = Promise.all([key, key.then(frame), answer.then(frame)]);
  return { times: all.then(([event, ...ends]) => ends.map((end) => end - event.timeStamp)) };
}

function median(values: number[]): number {
  return Math.round(values.toSorted((a, b) => a - b)[values.length >> 1] ?? NaN);
}

void test("from a key to the output", async () => {
  const { page } = playground;
  const small = fs.readFileSync(new URL("../examples/lighting.frag", import.meta.url), "utf8");
  const rows = [];
  for (const source of [small, generated(100), generated(1000)]) {
    for (const optimize of ["none", "performance"] as const) {
      await playground.load(source, { optimize });
      // Each key changes the last number of the shader.
      await playground.source.press("ControlOrMeta+End");
      for (let step = source.length; step > source.lastIndexOf("1.0") + 2; step--) {
        await page.keyboard.press("ArrowLeft");
      }

      const times: number[][] = [];
      for (let key = 0; key < KEYS; key++) {
        await playground.output.locator(".lit").first().waitFor();
        await page.waitForTimeout(150);
        const timing = await page.evaluateHandle(timeNextKey);
        await page.keyboard.press(key % 2 === 0 ? "7" : "Backspace");
        times.push(await timing.evaluate((next) => next.times));
      }
      const [key, output] = [0, 1].map((column) => median(times.map((row) => row[column] ?? NaN)));
      rows.push({ lines: source.split("\n").length - 1, optimize, key, output });
    }
  }
  console.table(rows);
});
