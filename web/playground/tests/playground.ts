// The page as a user finds and works it.

import assert from "node:assert/strict";
import fs from "node:fs/promises";
import path from "node:path";
import { setTimeout } from "node:timers/promises";
import type { Locator, Page, Worker } from "playwright-core";

import { toFragment } from "../src/fragment.ts";
import type { State } from "../src/state.ts";

/** Only a test that fails waits this long. */
const TIMEOUT_MS = 30_000;

export const SETTINGS: Omit<State, "source"> = {
  stage: "frag",
  target: "vulkan1.0",
  optimize: "none",
  keepsNames: false,
  view: "spirv",
};

export const SHADER = `#version 450
layout(binding = 0) uniform Scene {
    vec3 tint;
    float gain; // How bright it is.
} scene;
layout(location = 0) out vec4 color;
void main() {
    float level = sqrt(scene.gain);
    color = vec4(scene.tint * level, 1.0);
}`;

/** Repeats a check until it holds. */
export async function eventually(check: () => Promise<void> | void): Promise<void> {
  const deadline = Date.now() + TIMEOUT_MS;
  for (;;) {
    try {
      await check();
      return;
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await setTimeout(25);
    }
  }
}

/** Waits until some elements have these texts, whatever their white space. */
export async function expectTexts(elements: Locator, wanted: (string | RegExp)[]): Promise<void> {
  await eventually(async () => {
    const texts = await elements.allTextContents();
    const found = texts.map((text) => text.trim().replace(/\s+/g, " "));
    const fits = (one: string | RegExp, index: number): boolean =>
      one instanceof RegExp && one.test(found[index] ?? "");
    assert.deepEqual(found, wanted.map((one, index) => (fits(one, index) ? found[index] : one)));
  });
}

export class Playground {
  readonly page: Page;
  readonly source: Locator;
  readonly output: Locator;
  readonly problems: Locator;
  readonly status: Locator;
  /** What the page has thrown or logged as an error. */
  readonly faults: string[] = [];

  constructor(page: Page) {
    this.page = page;
    this.source = page.getByRole("textbox", { name: "GLSL source" });
    this.output = page.getByRole("textbox", { name: "Compiled output" });
    this.problems = page.getByRole("list", { name: "Problems" }).getByRole("listitem");
    this.status = page.locator("#status");

    page.setDefaultTimeout(TIMEOUT_MS);
    page.on("pageerror", (error) => this.faults.push(error.message));
    page.on("console", (message) => {
      if (message.type() === "error") this.faults.push(message.text());
    });
  }

  /** Follows a link to a shader, and waits until it is compiled. */
  async load(source: string, settings?: Partial<State>): Promise<void> {
    const fragment = await toFragment({ ...SETTINGS, ...settings, source });
    await this.settled();
    await this.page.mouse.move(0, 0);
    await this.page.evaluate(async (hash) => {
      // Opening a link marks the output as busy.
      const panel = document.getElementById("output") as Node;
      history.replaceState(null, "", "#");
      await new Promise((resolve) => {
        new MutationObserver(resolve).observe(panel, { attributeFilter: ["aria-busy"] });
        location.hash = hash;
      });
    }, fragment);
    await this.settled();
  }

  /** Waits until the output belongs to the last change. */
  async settled(): Promise<void> {
    await this.page.locator('#output[aria-busy="false"]').waitFor();
  }

  async view(name: string): Promise<void> {
    await this.page.getByRole("tab", { name, exact: true }).click();
    await this.settled();
  }

  line(side: Locator, text: string | RegExp): Locator {
    return side.locator(".cm-line", { hasText: text }).first();
  }

  /** Puts the cursor at the end of a line of the shader, without the pointer. */
  async goToLine(line: number): Promise<void> {
    await this.source.press("ControlOrMeta+Home");
    for (let step = 1; step < line; step++) await this.page.keyboard.press("ArrowDown");
    await this.page.keyboard.press("End");
  }

  async download(): Promise<{ name: string; bytes: Buffer }> {
    await this.settled();
    const started = this.page.waitForEvent("download");
    await this.page.getByRole("button", { name: "Download" }).click();
    const file = await started;
    return { name: file.suggestedFilename(), bytes: await fs.readFile(await file.path()) };
  }

  async worker(name: string): Promise<Worker> {
    for (const worker of this.page.workers()) {
      if ((await worker.evaluate(() => self.name).catch(() => "")) === name) return worker;
    }
    throw new Error(`the page has no worker named ${name}`);
  }

  /** With SCREENSHOTS set to a folder, leaves a picture there. */
  async photograph(name: string): Promise<void> {
    if (!process.env.SCREENSHOTS) return;
    const file = path.join(process.env.SCREENSHOTS, `${name}.png`);
    await this.page.screenshot({ path: file, animations: "disabled" });
  }
}
