// Finds, starts and stops the server.

import { execFile } from "node:child_process";
import * as os from "node:os";
import * as path from "node:path";
import { promisify } from "node:util";
import * as vscode from "vscode";
import {
  ExecuteCommandRequest,
  type InitializeParams,
  LanguageClient,
  type LanguageClientOptions,
} from "vscode-languageclient/node";

// Windows looks for a program in the working folder first, so that must not be the workspace.
const WORKING_FOLDER = os.homedir();

class Client extends LanguageClient {
  /** Keeps the server from opening assembly in a file of its own: `SpirvViews` shows it. */
  protected override fillInitializeParams(parameters: InitializeParams): void {
    super.fillInitializeParams(parameters);
    delete parameters.capabilities.window?.showDocument;
  }
}

export class Server {
  private client: Client | undefined;
  private executable: string | undefined;
  private lastStart: Promise<void> = Promise.resolve();
  private readonly log = vscode.window.createOutputChannel("spirant", { log: true });

  constructor(private readonly options: LanguageClientOptions) {}

  /** Waits for the start before it, so that two servers never run at once. */
  restart(): Promise<void> {
    const executable = configuredExecutable();
    this.executable = executable;
    const start = (): Promise<void> => this.start(executable);
    this.lastStart = this.lastStart.then(start, start);
    return this.lastStart;
  }

  /** Restarts if the settings now name another executable. */
  async followSetting(): Promise<void> {
    if (configuredExecutable() !== this.executable) {
      await this.restart();
    }
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    if (client?.isRunning()) {
      await client.dispose();
    }
  }

  /** The names of the numbers in semantic tokens. */
  tokenTypes(): string[] {
    const capabilities = this.client?.initializeResult?.capabilities;
    return capabilities?.semanticTokensProvider?.legend.tokenTypes ?? [];
  }

  /** The assembly of a shader. Throws the compiler's messages if it has errors. */
  async spirv(shader: vscode.Uri): Promise<string> {
    await this.lastStart;
    if (!this.client) {
      throw new Error("spirant is not running. Check the setting spirant.path.");
    }
    return this.client.sendRequest<string>(ExecuteCommandRequest.method, {
      command: "spirant.showSpirv",
      arguments: [shader.toString()],
    });
  }

  private async start(executable: string): Promise<void> {
    await this.stop();
    const problem = await problemWith(executable);
    if (problem !== undefined) {
      void offerSetting(problem);
      return;
    }

    const program = { command: executable, args: ["lsp"], options: { cwd: WORKING_FOLDER } };
    const options = { ...this.options, outputChannel: this.log };
    this.client = new Client("spirant", "spirant", program, options);
    await this.client.start();
  }
}

function configuredExecutable(): string {
  const setting = vscode.workspace.getConfiguration("spirant").get<string>("path") || "spirant";
  const isBareName = path.basename(setting) === setting;
  const folder = vscode.workspace.workspaceFolders?.[0];
  if (isBareName || !folder || !vscode.workspace.isTrusted) {
    return setting;
  }
  return path.resolve(folder.uri.fsPath, setting);
}

/** Tries the executable first, since the client would only say that a connection has failed. */
async function problemWith(executable: string): Promise<string | undefined> {
  try {
    await promisify(execFile)(executable, ["lsp", "--help"], {
      cwd: WORKING_FOLDER,
      timeout: 20_000,
    });
    return undefined;
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    return code === "ENOENT"
      ? `Cannot find "${executable}". Put spirant on PATH, or change the setting spirant.path.`
      : `Cannot run "${executable}" as a language server. ${message}`;
  }
}

async function offerSetting(problem: string): Promise<void> {
  if (await vscode.window.showErrorMessage(problem, "Open Setting")) {
    await vscode.commands.executeCommand("workbench.action.openSettings", "spirant.path");
  }
}
