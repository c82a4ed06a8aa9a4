// Joins VS Code to `spirant lsp`. All knowledge of the languages is in the server.

import * as vscode from "vscode";
import type { LanguageClientOptions } from "vscode-languageclient/node";

import { InactiveRegions } from "./inactive";
import { Server } from "./server";
import { SPIRV_SCHEME, SpirvViews } from "./spirv";

const DOCUMENTS: LanguageClientOptions["documentSelector"] = [
  { language: "glsl", scheme: "file" },
  { language: "glsl", scheme: "untitled" },
  // The server knows assembly by its extension, which a new buffer lacks.
  { language: "spvasm", scheme: "file", pattern: "**/*.spvasm" },
  { language: "spvasm", scheme: SPIRV_SCHEME },
];

let running: Server | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const inactive = new InactiveRegions();
  const views = new SpirvViews((shader) => server.spirv(shader));

  // The server itself asks to hear of changes to shaders, headers and `spirant.toml`.
  const server: Server = new Server({
    documentSelector: DOCUMENTS,
    middleware: {
      provideDocumentSemanticTokens: async (document, cancellation, next) => {
        const tokens = await next(document, cancellation);
        return tokens && inactive.takeFrom(tokens, server.tokenTypes(), document);
      },
      // The server publishes diagnostics whenever a shader, or anything that it reads, has changed.
      handleDiagnostics: (uri, diagnostics, next) => {
        // A view of a shader that does not compile would be reported as an empty module.
        if (uri.scheme !== SPIRV_SCHEME) {
          next(uri, diagnostics);
          views.refresh(uri);
        }
      },
      // The server's only command comes from its "Show SPIR-V" action.
      executeCommand: (_command, [shader]: string[]) =>
        views.show(shader === undefined ? undefined : vscode.Uri.parse(shader)),
    },
  });
  running = server;

  context.subscriptions.push(
    inactive,
    views,
    vscode.commands.registerCommand("spirant.showSpirvBeside", (shader?: vscode.Uri) =>
      views.show(shader),
    ),
    vscode.commands.registerCommand("spirant.restart", () => server.restart()),
    vscode.workspace.onDidGrantWorkspaceTrust(() => server.followSetting()),
    vscode.workspace.onDidChangeConfiguration(() => server.followSetting()),
  );
  await server.restart();
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}
