// Uses the extension as a user would. Each test goes on from where the one before it has ended.
// With SCREENSHOTS set to a folder, each leaves a picture there.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { after, afterEach, test } from "node:test";
import type { Locator } from "playwright-core";

import { CodeServer, eventually } from "./code-server.ts";

const editor = new CodeServer();
const page = await editor.start().catch(async (error: unknown) => {
  await editor.stop();
  throw error;
});
const { keyboard } = page;
const source = page.locator(".editor-group-container").first();
const beside = page.locator(".editor-group-container").nth(1);
const errors = source.locator(".squiggly-error");

after(() => editor.stop());
afterEach(async ({ name }) => {
  if (process.env.SCREENSHOTS) {
    await page.screenshot({ path: path.join(process.env.SCREENSHOTS, `${name}.png`) });
  }
});

function inProject(name: string): string {
  return path.join(editor.project, name);
}

async function runCommand(title: string): Promise<void> {
  await keyboard.press("F1");
  await page.locator(".quick-input-box input").fill(`>${title}`);
  await page.locator(".quick-input-list .monaco-list-row", { hasText: title }).first().click();
}

function word(text: string): Locator {
  return source.locator(".view-line span span", { hasText: text }).last();
}

async function goTo(line: number, column: number): Promise<void> {
  await keyboard.press("Control+g");
  await page.locator(".quick-input-box input").fill(`:${String(line)}:${String(column)}`);
  await keyboard.press("Enter");
}

async function expectDimmed(text: string, isDimmed: boolean): Promise<void> {
  await eventually(async () => {
    const opacity = await word(text).evaluate((element) => getComputedStyle(element).opacity);
    assert.equal(opacity, isDimmed ? "0.45" : "1");
  });
}

void test("an inactive region is dimmed, whatever path an untrusted workspace sets", async () => {
  fs.mkdirSync(inProject(".vscode"));
  fs.writeFileSync(inProject(".vscode/settings.json"), '{ "spirant.path": "build/spirant" }');
  await page.reload();
  await page.getByRole("treeitem", { name: "shade.frag" }).dblclick();
  await expectDimmed("floor", true);
  await expectDimmed("normalize", false);
});

void test("a change to spirant.toml on disk moves the inactive region", async () => {
  const settings = fs.readFileSync(inProject("spirant.toml"), "utf8");
  fs.writeFileSync(inProject("spirant.toml"), `${settings}defines = { TOON = 1 }\n`);
  await expectDimmed("floor", false);
  fs.writeFileSync(inProject("spirant.toml"), settings);
  await expectDimmed("floor", true);
});

void test("a new header on disk is noticed", async () => {
  await goTo(3, 1);
  await keyboard.insertText('#include "more.glslh"');
  await errors.first().waitFor();
  fs.writeFileSync(inProject("more.glslh"), "");
  await errors.first().waitFor({ state: "detached" });
  await keyboard.press("Shift+Home");
  await keyboard.press("Delete");
});

void test("a mistake gets a diagnostic", async () => {
  await goTo(13, 27);
  await keyboard.type("u");
  await errors.first().waitFor();
  await runCommand("Show or Focus Hover");
  await page.locator(".monaco-hover .marker", { hasText: "`colour`" }).waitFor();
  await keyboard.press("Escape");
});

void test("a member is completed", async () => {
  await goTo(13, 22);
  for (let left = ".colour".length; left > 0; left--) {
    await keyboard.press("Delete");
  }
  await keyboard.type(".");
  const offered = page.locator(".suggest-widget.visible .label-name");
  await eventually(async () => {
    assert.deepEqual(await offered.allInnerTexts(), ["direction", "color", "intensity"]);
  });
  await offered.nth(1).click();
  await source.locator(".view-line", { hasText: /sun\.color\s\*\samount/ }).waitFor();
  await errors.first().waitFor({ state: "detached" });
});

void test("a rename reaches into an include", async () => {
  await goTo(9, 22);
  await keyboard.press("F2");
  await page.locator(".rename-box input:focus").fill("diffuse");
  await keyboard.press("Enter");
  // VS Code saves the files of a refactoring.
  await eventually(() => {
    assert.match(fs.readFileSync(inProject("lighting.glsl"), "utf8"), /float diffuse\(Light/);
    assert.match(fs.readFileSync(inProject("shade.frag"), "utf8"), /amount = diffuse\(sun/);
  });
});

void test("the SPIR-V is shown beside the shader, and follows it", async () => {
  await runCommand("spirant: Show SPIR-V");
  await beside.locator(".view-line", { hasText: /OpEntryPoint\sFragment/ }).waitFor();
  assert.deepEqual(await beside.locator(".tab .label-name").allInnerTexts(), ["shade.frag.spvasm"]);

  await goTo(9, 20);
  await keyboard.type("x");
  await beside.locator(".view-line", { hasText: /error.*`xdiffuse`/ }).waitFor();
  // The last assembly stays meanwhile, and is not reported as a second error.
  await beside.locator(".view-line", { hasText: /OpEntryPoint\sFragment/ }).waitFor();
  assert.equal(await beside.locator(".squiggly-error").count(), 0);
  await keyboard.press("Backspace");
  await beside.locator(".view-line", { hasText: "error" }).waitFor({ state: "detached" });
});

void test("a trusted workspace sets the path, and a missing executable is explained", async () => {
  await keyboard.press("Control+s");
  await runCommand("Manage Workspace Trust");
  await page.getByRole("button", { name: "Trust", exact: true }).click();
  const message = `Cannot find "${inProject("build/spirant")}"`;
  await page.locator(".notification-toast", { hasText: message }).waitFor();
});

void test("the server starts again once the executable is there", async () => {
  const executable = execFileSync("which", ["spirant"], { encoding: "utf8" }).trim();
  fs.mkdirSync(inProject("build"));
  fs.symlinkSync(executable, inProject("build/spirant"));
  await runCommand("View: Close All Editors");
  // The second time there is a server to stop.
  await runCommand("spirant: Restart Server");
  await runCommand("spirant: Restart Server");
  await page.getByRole("treeitem", { name: "lighting.glsl" }).dblclick();
  await goTo(6, 1);
  await keyboard.insertText("unknown x;");
  await page.locator(".squiggly-error").first().waitFor();
});
