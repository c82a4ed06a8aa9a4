// The archive of `cargo xtask web`, in a new project of each kind.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { test } from "node:test";
import { brotliCompressSync } from "node:zlib";
import * as vite from "vite";

import { launch } from "../../testing/chromium.ts";
import { sendFile, serve } from "../../testing/server.ts";
import manifest from "../package.json" with { type: "json" };

const WEB = path.join(import.meta.dirname, "../..");
const DIST = path.resolve(WEB, "..", process.env.CARGO_TARGET_DIR ?? "target", "dist");

const PROGRAM = `
import { compile, init, reflect } from "spirant";
import { init as initWgsl, toWgsl } from "spirant/wgsl";

await Promise.all([init(), initWgsl()]);
const source = "#version 450\\nlayout(local_size_x = 7) in; void main() {}";
const { words } = compile(source, { stage: "comp", target: "webgpu" });
const size = /@workgroup_size\\(\\d/.exec(toWgsl(words))?.[0];
console.log(reflect(words).entryPoints?.[0]?.mode, size);
`;
const PRINTED = "comp @workgroup_size(7";

const project = fs.mkdtempSync(path.join(os.tmpdir(), "spirant-"));
const browser = await launch();

function write(name: string, text: string): void {
  fs.writeFileSync(path.join(project, name), text);
}

function run(program: string, ...words: string[]): string {
  return execFileSync(program, words, { cwd: project, encoding: "utf8" }).trim();
}

/** The first line that a page logs, or its first error. */
async function firstLine(address: string): Promise<string> {
  const page = await browser.newPage();
  const line = new Promise<string>((resolve, reject) => {
    page.on("pageerror", reject);
    page.on("console", (message) => {
      if (message.type() === "log") resolve(message.text());
    });
  });
  await page.goto(address);
  return line.finally(() => page.close());
}

/** Serves the files of a folder as they are, and opens one. */
async function openFile(folder: string, file: string): Promise<string> {
  const root = path.join(project, folder);
  const origin = await serve(
    (request, response) => void sendFile(root, request.url ?? "", response),
  );
  return firstLine(`${origin}/${file}`);
}

write("package.json", '{ "type": "module" }');
write("main.ts", PROGRAM);
write("main.js", PROGRAM);
write("index.html", '<script type="module" src="/main.ts"></script>');
run(
  "npm",
  "install",
  "--offline",
  "--no-audit",
  path.join(DIST, `spirant-${manifest.version}.tgz`),
);

await test("Node.js imports it and requires it", () => {
  assert.equal(run(process.execPath, "main.js"), PRINTED);
  const required = 'require("spirant").assemble("OpCapability Shader").length';
  assert.equal(run(process.execPath, "--input-type=commonjs", "--print", required), "7");
});

await test("it carries its licences", () => {
  const read = (name: string): string =>
    fs.readFileSync(path.join(project, "node_modules/spirant", name), "utf8");
  assert.match(read("LICENSE-MIT"), /Permission is hereby granted/);
  assert.match(read("THIRD-PARTY-LICENCES.txt"), /^naga /m);
});

await test("the compiler is under 700 KB with brotli", () => {
  const file = path.join(project, "node_modules/spirant/wasm/spirant_compiler_bg.wasm");
  const size = brotliCompressSync(fs.readFileSync(file)).length;
  assert(size < 700_000, `it is ${String(size)} bytes`);
});

await test("TypeScript finds its types, with those of a browser or of Node.js", () => {
  const tsc = [
    path.join(WEB, "node_modules/typescript/bin/tsc"),
    "--noEmit",
    "--strict",
    "main.ts",
  ];
  const ofNode = ["--types", "node", "--typeRoots", path.join(WEB, "node_modules/@types")];
  assert.equal(run(process.execPath, ...tsc, "--module", "preserve"), "");
  assert.equal(
    run(process.execPath, ...tsc, "--module", "nodenext", "--lib", "esnext", ...ofNode),
    "",
  );
});

await test("Vite bundles it with no settings", { timeout: 60_000 }, async () => {
  await vite.build({ root: project, logLevel: "error" });
  assert.equal(await openFile("dist", "index.html"), PRINTED);
});

await test("Vite's server for development serves it", { timeout: 60_000 }, async () => {
  const settings = { root: project, logLevel: "error", server: { host: "127.0.0.1" } } as const;
  const server = await (await vite.createServer(settings)).listen();
  const line = firstLine(String(server.resolvedUrls?.local[0])).finally(() => server.close());
  assert.equal(await line, PRINTED);
});

await test(
  "a page needs no bundler, and may load the tools later",
  { timeout: 60_000 },
  async () => {
    write(
      "plain.html",
      `<script type="module">
      import { compile, init } from "./node_modules/spirant/dist/index.js";
      const attempt = (optimize) => {
        try {
          return compile("#version 450\\nvoid main() {}", { stage: "vert", optimize }).stage;
        } catch (error) {
          return /await init/.test(error.message) ? "unloaded" : error;
        }
      };
      const steps = [attempt()];
      await init({ tools: "missing.wasm" }).catch(() => steps.push("missing"));
      await init({ tools: false });
      steps.push(attempt(), attempt("size"));
      await init();
      console.log(...steps, attempt("size"));
    </script>`,
    );
    assert.equal(await openFile(".", "plain.html"), "unloaded missing vert unloaded vert");
  },
);

await browser.close();
fs.rmSync(project, { recursive: true });
