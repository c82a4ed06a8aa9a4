// Starts VS Code as code-server, with the packaged extension, and opens it in Chromium.

import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type Browser, chromium, type Page } from "playwright-core";

const TIMEOUT_MS = 60_000;
const CODE_SERVER = process.env.CODE_SERVER ?? "code-server";
const PACKAGE = path.join(import.meta.dirname, "../vscode/spirant.vsix");

const SETTINGS = {
  "telemetry.telemetryLevel": "off",
  "update.mode": "none",
  "extensions.autoCheckUpdates": false,
  "extensions.autoUpdate": false,
  "extensions.ignoreRecommendations": true,
  "workbench.enableExperiments": false,
  "workbench.settings.enableNaturalLanguageSearch": false,
  "chat.disableAIFeatures": true,
  "git.enabled": false,
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.colorTheme": "Dark Modern",
  "security.workspace.trust.startupPrompt": "never",
  "files.autoSave": "off",
  "editor.minimap.enabled": false,
  "breadcrumbs.enabled": false,
};

/** Tries a check until it no longer throws. */
export async function eventually(check: () => Promise<void> | void): Promise<void> {
  const deadline = Date.now() + TIMEOUT_MS;
  for (;;) {
    try {
      await check();
      return;
    } catch (error) {
      if (Date.now() > deadline) {
        throw error;
      }
      await sleep(100);
    }
  }
}

export class CodeServer {
  private readonly home = fs.mkdtempSync(path.join(os.tmpdir(), "spirant-"));
  readonly project = path.join(this.home, "shaders");
  private process: ChildProcess | undefined;
  private browser: Browser | undefined;

  /** Gives the page of an editor that has a copy of `project/` open, and does not trust it. */
  async start(): Promise<Page> {
    fs.cpSync(path.join(import.meta.dirname, "project"), this.project, { recursive: true });
    const address = await this.serve();

    this.browser = await chromium.launch({
      executablePath:
        process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
      handleSIGINT: false,
      args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
    });
    const page = await this.browser.newPage({ viewport: { width: 1280, height: 620 } });
    page.setDefaultTimeout(TIMEOUT_MS);
    await page.goto(`${address}?folder=${encodeURIComponent(this.project)}`);
    return page;
  }

  async stop(): Promise<void> {
    await this.browser?.close();
    if (this.process?.pid !== undefined && this.process.exitCode === null) {
      // The whole group, which has the extension host and the language server in it.
      const ended = once(this.process, "close");
      process.kill(-this.process.pid, "SIGKILL");
      await ended;
    }
    fs.rmSync(this.home, { recursive: true, force: true, maxRetries: 5 });
  }

  private async serve(): Promise<string> {
    const data = path.join(this.home, "data");
    fs.mkdirSync(path.join(data, "User"), { recursive: true });
    fs.writeFileSync(path.join(data, "User/settings.json"), JSON.stringify(SETTINGS));

    // Nothing is read or left outside `home`, and there is no gallery to ask.
    const env = {
      PATH: process.env.PATH,
      HOME: this.home,
      TMPDIR: this.home,
      EXTENSIONS_GALLERY: "{}",
      // Or VS Code would take its PATH from a login shell.
      VSCODE_CLI: "1",
    };
    const folders = ["--user-data-dir", data, "--extensions-dir", path.join(data, "extensions")];
    execFileSync(CODE_SERVER, [...folders, "--install-extension", PACKAGE], { env });

    const quiet = ["--disable-telemetry", "--disable-update-check", "--disable-proxy"];
    const local = ["--bind-addr", "127.0.0.1:0", "--auth", "none"];
    const server = spawn(CODE_SERVER, [...folders, ...quiet, ...local], { env, detached: true });
    this.process = server;
    // A group of its own does not get the terminal's Ctrl-C.
    for (const signal of ["SIGINT", "SIGTERM"]) {
      process.once(signal, () => void this.stop().finally(() => process.exit(1)));
    }
    let log = "";
    for (const stream of [server.stdout, server.stderr]) {
      stream.on("data", (chunk: Buffer) => (log += chunk.toString()));
    }

    let address = "";
    await eventually(() => {
      address = /listening on (http:\/\/127\.0\.0\.1:\d+\/)/.exec(log)?.[1] ?? "";
      if (!address) {
        throw new Error(`code-server has not started:\n${log}`);
      }
    });
    return address;
  }
}
