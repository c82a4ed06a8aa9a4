// The order of loading, and a page whose workers are late, missing, trapped or stuck.

import assert from "node:assert/strict";
import { test } from "node:test";

import { serve } from "../../testing/server.ts";
import { SHADER, eventually, expectTexts } from "./playground.ts";
import { ADDRESS, open, shared as playground, site } from "./site.ts";

const { page, source, output, problems } = playground;

function wasmRequests(): string[] {
  const files = site.requests.filter((file) => file.endsWith(".wasm"));
  return files.map((file) => /spirant_([a-z]+)/.exec(file)?.[1] ?? file);
}

/** Run in a worker, it makes the next string from the WebAssembly take for ever. */
function stall(): void {
  TextDecoder.prototype.decode = () => {
    for (;;);
  };
}

void test("the compiler loads first, and is enough for modules and errors", async (context) => {
  context.after(() => (site.gate = () => Promise.resolve()));
  const hold = (): PromiseWithResolvers<void> => Promise.withResolvers();
  const held = { compiler: hold(), editor: hold() };
  site.requests = [];
  site.gate = async (file) => {
    if (/compiler.*\.wasm/.test(file)) await held.compiler.promise;
    if (/playground.*\.wasm/.test(file)) await held.editor.promise;
    if (/wgsl.*\.wasm/.test(file)) throw new Error("missing");
  };
  const fresh = await open();
  await fresh.line(fresh.source, "void main").waitFor();
  await eventually(() => {
    assert.deepEqual(wasmRequests(), ["compiler"]);
  });

  held.compiler.resolve();
  await fresh.line(fresh.output, "OpEntryPoint").waitFor();
  await fresh.goToLine(22);
  await fresh.page.keyboard.insertText(" /* é😀 */ colr;");
  await expectTexts(fresh.source.locator(".cm-lintRange-error"), ["colr"]);

  held.editor.resolve();
  await fresh.page.getByRole("button", { name: "Change to color" }).click();
  await fresh.settled();
  assert.deepEqual(wasmRequests(), ["compiler", "playground"]);

  await fresh.page.getByLabel("Optimize").selectOption("For speed");
  await fresh.settled();
  assert.deepEqual(wasmRequests(), ["compiler", "playground", "tools"]);
  await fresh.page.getByLabel("Keep names").check();

  // A download that has failed is tried again.
  await fresh.view("WGSL");
  await expectTexts(fresh.status, ["Error: the WGSL writer could not be loaded."]);
  site.gate = () => Promise.resolve();
  await fresh.source.press("Space");
  await fresh.line(fresh.output, "struct Scene").waitFor();
  await fresh.page.close();
});

void test("after a trap the editor starts again", async () => {
  await playground.load(SHADER, { view: "reflection" });
  await playground.goToLine(4);
  await output.locator(".lit").waitFor();
  const worker = await playground.worker("editor");
  await worker.evaluate(() => {
    TextDecoder.prototype.decode = () => {
      throw new WebAssembly.RuntimeError("unreachable");
    };
  });
  await page.keyboard.type("a");
  await eventually(() => {
    assert.ok(!page.workers().includes(worker));
  });

  await page.keyboard.insertText("\nfloat added;");
  await expectTexts(output.locator(".lit"), ["16 4 float added"]);
});

void test("while the editor is stuck, the compiler gives the errors", async () => {
  await playground.load(SHADER);
  await playground.goToLine(8);
  await output.locator(".lit").first().waitFor();
  await (await playground.worker("editor")).evaluate(stall);
  await page.keyboard.insertText(" levle++;");
  await expectTexts(source.locator(".cm-lintRange-error"), ["levle"]);

  await page.keyboard.type(" ");
  await page.getByRole("button", { name: "Change to level" }).waitFor();
});

void test("a compiler that is stuck leaves the keys alive, and is replaced", async () => {
  await playground.load(SHADER);
  await playground.goToLine(8);
  await output.locator(".lit").first().waitFor();
  await (await playground.worker("compiler")).evaluate(stall);
  await page.keyboard.type(" level++;");
  await playground.line(source, "level++;").waitFor();
  await playground.line(output, "OpFAdd").waitFor();
  await expectTexts(problems, ["No problems"]);
});

void test("nothing so far has gone wrong, or gone outside the page's folder", () => {
  assert.deepEqual(playground.faults, []);
  const { pathname } = new URL(ADDRESS);
  assert.deepEqual(site.requests.filter((file) => !file.startsWith(pathname)), []);
});

void test("neither the page nor a worker can reach another site", async () => {
  let visits = 0;
  const other = await serve((_, response) => {
    visits++;
    response.writeHead(200, { "Access-Control-Allow-Origin": "*" }).end();
  });
  const reaches = (url: string): Promise<boolean> =>
    fetch(url).then(
      () => true,
      () => false,
    );
  const worker = await playground.worker("compiler");
  assert.equal(await page.evaluate(reaches, other), false);
  assert.equal(await worker.evaluate(reaches, other), false);
  assert.equal(await worker.evaluate(reaches, ADDRESS), true);
  assert.equal(visits, 0);
});
