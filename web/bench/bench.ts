// `npm run bench SHADER...` prints the sizes of the package's WebAssembly, and times it beside
// `@webgpu/glslang` in Node.js and in Chromium.

import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { brotliCompressSync } from "node:zlib";

import { launch } from "../testing/chromium.ts";
import { sendFile, serve } from "../testing/server.ts";
import { type Job, measure, type Times } from "./measure.ts";

const WEB = path.join(import.meta.dirname, "..");
const ROUNDS = 5;

type Shader = Pick<Job, "source" | "stage">;
type Runner = (compiler: Job["compiler"], shader: Shader) => Promise<Times>;

const inNode: Runner = (compiler, shader) => {
  const url = import.meta.resolve(compiler === "spirant" ? "spirant" : "@webgpu/glslang");
  // glslang's loader takes a runtime that has `fetch` for a browser.
  const call = `(${String(measure)})(${JSON.stringify({ compiler, url, ...shader })})`;
  const program = `delete globalThis.fetch; console.log(JSON.stringify(await ${call}))`;
  const printed = execFileSync(process.execPath, ["--input-type=module"], { input: program });
  return Promise.resolve(JSON.parse(String(printed)) as Times);
};

const origin = await serve((request, response) => void sendFile(WEB, request.url ?? "", response));

const inChromium: Runner = async (compiler, shader) => {
  const file =
    compiler === "spirant"
      ? "package/dist/index.js"
      : "node_modules/@webgpu/glslang/dist/web-devel/glslang.js";
  const browser = await launch();
  const page = await browser.newPage();
  await page.goto(`${origin}/package.json`);
  // A browser that has just started is still busy.
  await page.waitForTimeout(1000);
  const times = page.evaluate(measure, { compiler, url: `${origin}/${file}`, ...shader });
  return times.finally(() => browser.close());
};

function cells(ours: Times[], theirs: Times[], kind: keyof Times): string {
  const median = (all: Times[]): number =>
    all.map((times) => times[kind]).sort((left, right) => left - right)[all.length >> 1] ?? NaN;
  const ratio = median(theirs) / median(ours);
  const times = [theirs, ours].map((all) => `${median(all).toPrecision(3)} ms`);
  return [...times, `${ratio.toFixed(1)}×`].join(" | ");
}

for (const part of ["compiler", "tools", "wgsl"]) {
  const bytes = fs.readFileSync(new URL(import.meta.resolve(`spirant/${part}.wasm`)));
  console.log(`${part}: %d bytes, %d with brotli`, bytes.length, brotliCompressSync(bytes).length);
}

const [first, warm] = ["first", "warm"].map((kind) => `glslang, ${kind} | spirant | As fast`);
console.log("\n| Where | Shader | %s | %s |", first, warm);
for (const [where, run] of Object.entries({ "Node.js": inNode, Chromium: inChromium })) {
  for (const file of process.argv.slice(2)) {
    const stage = path.extname(file).slice(1) as Job["stage"];
    const shader = { source: fs.readFileSync(file, "utf8"), stage };
    const ours: Times[] = [];
    const theirs: Times[] = [];
    for (let round = 0; round < ROUNDS; round += 1) {
      ours.push(await run("spirant", shader));
      theirs.push(await run("glslang", shader));
    }
    const columns = [cells(ours, theirs, "first"), cells(ours, theirs, "warm")];
    console.log(`| ${where} | ${path.basename(file)} | ${columns.join(" | ")} |`);
  }
}
