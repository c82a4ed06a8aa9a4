// The editor of the shader. It leaves the Tab key to the browser, so the focus can always go on.

import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, indentOnInput, indentUnit } from "@codemirror/language";
import { nextDiagnostic } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import type { Extension } from "@codemirror/state";
import { EditorView, highlightActiveLineGutter, highlightSpecialChars } from "@codemirror/view";
import { keymap, lineNumbers } from "@codemirror/view";

import { byId } from "../dom.ts";
import { colours, glsl } from "./languages.ts";
import { marks } from "./marks.ts";

export function createSource(text: string, extensions: Extension): EditorView {
  return new EditorView({
    parent: byId("source", HTMLElement),
    doc: text,
    extensions: [
      extensions,
      [glsl, colours, marks, lineNumbers(), highlightActiveLineGutter(), highlightSpecialChars()],
      [history(), bracketMatching(), closeBrackets(), indentOnInput(), indentUnit.of("    ")],
      keymap.of([...closeBracketsKeymap, ...defaultKeymap, ...historyKeymap, ...searchKeymap]),
      keymap.of([{ key: "F8", run: nextDiagnostic }]),
      // The list of problems grows upward, and should not cover the line that is being typed.
      EditorView.cursorScrollMargin.of({ x: 5, y: 56 }),
      EditorView.contentAttributes.of({ "aria-label": "GLSL source" }),
    ],
  });
}
