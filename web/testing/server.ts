// A plain web server on this machine.

import { once } from "node:events";
import fs from "node:fs/promises";
import http from "node:http";
import type { AddressInfo } from "node:net";
import path from "node:path";

const TYPES: Record<string, string> = {
  ".css": "text/css",
  ".html": "text/html",
  ".js": "text/javascript",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

/** Gives the origin of a server that lasts as long as the process. */
export async function serve(answer: http.RequestListener): Promise<string> {
  const server = http.createServer(answer).listen(0, "127.0.0.1");
  await once(server, "listening");
  server.unref();
  return `http://127.0.0.1:${String((server.address() as AddressInfo).port)}`;
}

/** Answers with a file below a folder, or with 404. */
export async function sendFile(
  folder: string,
  name: string,
  response: http.ServerResponse,
): Promise<void> {
  try {
    const content = await fs.readFile(path.join(folder, path.join("/", name)));
    const type = TYPES[path.extname(name)] ?? "text/plain";
    response.writeHead(200, { "Content-Type": type }).end(content);
  } catch {
    response.writeHead(404).end();
  }
}
