// Serves the built page from a folder, as any web server would, and opens it in Chromium.

import type http from "node:http";
import path from "node:path";
import { after } from "node:test";

import { launch } from "../../testing/chromium.ts";
import { sendFile, serve } from "../../testing/server.ts";
import { Playground } from "./playground.ts";

const ROOT = path.join(import.meta.dirname, "../../..");
const BUILT = path.resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target", "dist/playground");
const FOLDER = "/any/folder/";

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
    await sendFile(BUILT, name, response);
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
