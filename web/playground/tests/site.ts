// Serves the built page from a folder, as any web server would, and opens it in Chromium.

import { once } from "node:events";
import fs from "node:fs/promises";
import http from "node:http";
import type { AddressInfo } from "node:net";
import path from "node:path";
import { after } from "node:test";

import { launch } from "../../testing/chromium.ts";
import { Playground } from "./playground.ts";

const ROOT = path.join(import.meta.dirname, "../../..");
const BUILT = path.resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target", "dist/playground");
const FOLDER = "/any/folder/";
const TYPES: Record<string, string> = {
  ".css": "text/css",
  ".html": "text/html",
  ".js": "text/javascript",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

/** Gives the origin of a server that lasts as long as the tests. */
export async function serve(answer: http.RequestListener): Promise<string> {
  const server = http.createServer(answer).listen(0, "127.0.0.1");
  await once(server, "listening");
  server.unref();
  return `http://127.0.0.1:${String((server.address() as AddressInfo).port)}`;
}

export const site = {
  /** The paths that have been asked for, in order. */
  requests: [] as string[],
  /** Runs before each answer. It may hold that back, or throw for a 404. */
  gate: (() => Promise.resolve()) as (file: string) => Promise<void>,
};

async function send(file: string, response: http.ServerResponse): Promise<void> {
  site.requests.push(file);
  try {
    await site.gate(file);
    const name = file === FOLDER ? "index.html" : file.replace(FOLDER, "");
    if (name === file) throw new Error("outside the page's folder");
    const content = await fs.readFile(path.join(BUILT, name));
    response.writeHead(200, { "Content-Type": TYPES[path.extname(name)] }).end(content);
  } catch {
    response.writeHead(404).end();
  }
}

const origin = await serve((request, response) => void send(request.url ?? "", response));
export const ADDRESS = origin + FOLDER;

const browser = await launch();
after(() => browser.close());

export async function open(address = ADDRESS): Promise<Playground> {
  const page = await browser.newPage({
    viewport: { width: 1280, height: 760 },
    permissions: ["clipboard-read", "clipboard-write"],
  });
  const playground = new Playground(page);
  await page.goto(address);
  return playground;
}

/** The page that most tests share. Each starts by loading a shader of its own. */
export const shared = await open();
