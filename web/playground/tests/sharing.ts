// The link that holds the whole state.

import assert from "node:assert/strict";
import { test } from "node:test";
import { deflateSync } from "node:zlib";

import { fromFragment, toFragment } from "../src/fragment.ts";
import { SETTINGS, SHADER, eventually, expectTexts } from "./playground.ts";
import { ADDRESS, open, shared as playground } from "./site.ts";

function fragmentOf(source: string): string {
  const packed = deflateSync(source).toString("base64url");
  return `stage=frag&target=vulkan1.0&optimize=none&view=spirv&source=${packed}`;
}

const good = fragmentOf(SHADER);
const huge = fragmentOf(" ".repeat(1 << 25));

void test("a copied link opens the same shader with the same settings", async () => {
  const { page } = playground;
  const settings = { stage: "vert", target: "vulkan1.2", optimize: "size" } as const;
  await playground.load(SHADER, { ...settings, keepsNames: true, view: "cpp" });
  await playground.goToLine(10);
  await page.keyboard.insertText(" // é😀&#=%");
  await page.getByRole("button", { name: "Copy link" }).click();
  await expectTexts(page.getByRole("status"), [/^Copied a link/]);

  const other = await open(await page.evaluate(() => navigator.clipboard.readText()));
  await other.line(other.output, "namespace shaders").waitFor();
  const lines = await other.source.locator(".cm-line").allTextContents();
  assert.equal(lines.join("\n"), `${SHADER} // é😀&#=%`);
  for (const [label, value] of Object.entries(settings)) {
    assert.equal(await other.page.getByLabel(label).inputValue(), value);
  }
  assert.ok(await other.page.getByLabel("Keep names").isChecked());
  await other.page.close();
});

void test("the address follows the changes", async () => {
  await playground.load(SHADER);
  await playground.view("Rust");
  await eventually(async () => {
    const state = await fromFragment(new URL(playground.page.url()).hash.slice(1));
    assert.deepEqual(state, { ...SETTINGS, source: SHADER, view: "rust" });
  });
});

void test("a damaged or huge fragment is refused", async () => {
  assert.deepEqual(await fromFragment(good), { ...SETTINGS, source: SHADER });
  const flipped = good.slice(0, -20) + (good.at(-20) === "A" ? "B" : "A") + good.slice(-19);
  const unknown = good.replace("stage=frag", "stage=constructor");
  for (const fragment of ["%%%", good.slice(0, -8), `${good}!`, flipped, unknown, huge]) {
    await assert.rejects(fromFragment(fragment));
  }
  await assert.rejects(toFragment({ ...SETTINGS, source: " ".repeat(2 << 20) }));
});

void test("the page says so, and works on", async () => {
  const other = await open(`${ADDRESS}#${huge}`);
  await expectTexts(other.page.getByRole("status"), [/^This link is damaged or too large/]);
  await other.line(other.output, "OpEntryPoint Fragment").waitFor();
  assert.deepEqual(other.faults, []);
  await other.page.close();
});
