// Dims the lines that a false condition skips.
//
// The server gives them as semantic tokens of the type `comment`, which any editor can show. Here
// they keep their colours and fade instead, as many themes paint comments brightly.

import * as vscode from "vscode";

const NUMBERS_PER_TOKEN = 5;

/** LSP, "Semantic Tokens": each place is relative to the token before. */
type Token = [lines: number, columns: number, length: number, type: number, modifiers: number];

export class InactiveRegions implements vscode.Disposable {
  private readonly style = vscode.window.createTextEditorDecorationType({
    opacity: "0.45",
    rangeBehavior: vscode.DecorationRangeBehavior.ClosedClosed,
  });
  private readonly ranges = new WeakMap<vscode.TextDocument, vscode.Range[]>();
  private readonly listeners = [
    vscode.window.onDidChangeVisibleTextEditors(() => {
      this.paint();
    }),
    // A document is also closed when it is given another language.
    vscode.workspace.onDidCloseTextDocument((document) => {
      this.ranges.delete(document);
      this.paint();
    }),
  ];

  /** Dims the inactive tokens, and gives the others. */
  takeFrom(
    tokens: vscode.SemanticTokens,
    types: string[],
    document: vscode.TextDocument,
  ): vscode.SemanticTokens {
    const inactive: vscode.Range[] = [];
    const others = new vscode.SemanticTokensBuilder();
    let line = 0;
    let column = 0;
    for (let start = 0; start < tokens.data.length; start += NUMBERS_PER_TOKEN) {
      const token = [...tokens.data.subarray(start, start + NUMBERS_PER_TOKEN)] as Token;
      const [lines, columns, length, type, modifiers] = token;
      line += lines;
      column = lines === 0 ? column + columns : columns;
      if (types[type] === "comment") {
        inactive.push(new vscode.Range(line, column, line, column + length));
      } else {
        others.push(line, column, length, type, modifiers);
      }
    }

    this.ranges.set(document, inactive);
    this.paint();
    return others.build();
  }

  private paint(): void {
    for (const editor of vscode.window.visibleTextEditors) {
      editor.setDecorations(this.style, this.ranges.get(editor.document) ?? []);
    }
  }

  dispose(): void {
    vscode.Disposable.from(this.style, ...this.listeners).dispose();
  }
}
