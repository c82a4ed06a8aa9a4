// Shows the SPIR-V of a shader in a read-only editor that follows the source.

import * as vscode from "vscode";

export const SPIRV_SCHEME = "spirant-spirv";

/** A view is compiled again after this long without a key. */
const PAUSE_MS = 300;

const STALE_BADGE = new vscode.FileDecoration(
  "!",
  "Out of date: the shader does not compile",
  new vscode.ThemeColor("list.warningForeground"),
);

interface Result {
  /** The last assembly that the shader gave. It stays while the shader is half typed. */
  assembly: string;
  isStale: boolean;
}

export class SpirvViews implements vscode.Disposable {
  private readonly changes = new vscode.EventEmitter<vscode.Uri>();
  private readonly badgeChanges = new vscode.EventEmitter<vscode.Uri>();
  private readonly timers = new Map<string, NodeJS.Timeout>();
  private readonly results = new Map<string, Result>();
  private readonly registrations = [
    vscode.workspace.registerTextDocumentContentProvider(SPIRV_SCHEME, {
      onDidChange: this.changes.event,
      provideTextDocumentContent: (view) => this.textOf(view),
    }),
    vscode.window.registerFileDecorationProvider({
      onDidChangeFileDecorations: this.badgeChanges.event,
      provideFileDecoration: (view) =>
        this.results.get(view.toString())?.isStale ? STALE_BADGE : undefined,
    }),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => this.results.delete(uri.toString())),
  ];

  constructor(private readonly compile: (shader: vscode.Uri) => Promise<string>) {}

  async show(shader = vscode.window.activeTextEditor?.document.uri): Promise<void> {
    if (!shader) {
      void vscode.window.showErrorMessage("Open a shader to see its SPIR-V.");
      return;
    }
    this.refresh(shader);
    await vscode.window.showTextDocument(viewOf(shader), {
      viewColumn: vscode.ViewColumn.Beside,
      preserveFocus: true,
      preview: false,
    });
  }

  /** Does nothing for a shader that has no view. */
  refresh(shader: vscode.Uri): void {
    const key = shader.toString();
    const announce = (): void => {
      this.timers.delete(key);
      this.changes.fire(viewOf(shader));
    };
    clearTimeout(this.timers.get(key));
    this.timers.set(key, setTimeout(announce, PAUSE_MS));
  }

  private async textOf(view: vscode.Uri): Promise<string> {
    let assembly = this.results.get(view.toString())?.assembly ?? "";
    let notes: string[] = [];
    try {
      assembly = await this.compile(vscode.Uri.parse(view.query));
    } catch (error) {
      const reasons = (error as Error).message.trimEnd().split(/\r\n?|\n/);
      notes = [assembly ? "This is out of date." : "There is no SPIR-V.", ...reasons];
    }

    this.results.set(view.toString(), { assembly, isStale: notes.length > 0 });
    this.badgeChanges.fire(view);
    return notes.map((line) => `; ${line}\n`).join("") + assembly;
  }

  dispose(): void {
    for (const timer of this.timers.values()) {
      clearTimeout(timer);
    }
    vscode.Disposable.from(...this.registrations, this.changes, this.badgeChanges).dispose();
  }
}

function viewOf(shader: vscode.Uri): vscode.Uri {
  const path = `${shader.path}.spvasm`;
  return vscode.Uri.from({ scheme: SPIRV_SCHEME, path, query: shader.toString() });
}
