// The text on the right. It is an editor too, so that it has a cursor and draws only what is in
// sight.

import { standardKeymap } from "@codemirror/commands";
import { searchKeymap } from "@codemirror/search";
import { type ChangeSpec, Compartment, EditorState, type Extension, Text } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";

import { byId } from "../dom.ts";
import type { View } from "../state.ts";
import { LANGUAGES, colours } from "./languages.ts";

const language = new Compartment();

export function createOutput(extensions: Extension): EditorView {
  return new EditorView({
    parent: byId("output", HTMLElement),
    extensions: [
      extensions,
      [language.of([]), colours, EditorState.readOnly.of(true)],
      keymap.of([...standardKeymap, ...searchKeymap]),
      EditorView.contentAttributes.of({ "aria-label": "Compiled output", inputmode: "none" }),
    ],
  });
}

/**
 * Changes the lines in sight one by one. The editor holds on to the start of one of them, and would
 * jump if a single change took that away.
 */
function changesTo(output: EditorView, text: Text): ChangeSpec {
  const old = output.state.doc;
  const first = old.lineAt(output.viewport.from).number;
  const last = Math.min(old.lineAt(output.viewport.to).number, text.lines);

  const changes: ChangeSpec[] = [];
  let from = 0;
  let start = 0;
  for (let line = first; line < last; line++) {
    const to = old.line(line).to;
    const end = text.line(line).to;
    changes.push({ from, to, insert: text.slice(start, end) });
    from = to + 1;
    start = end + 1;
  }
  return [changes, { from, to: old.length, insert: text.slice(start) }];
}

/** A new text in the same language stays scrolled to the same line. */
export function showOutput(output: EditorView, view: View, content: string): void {
  const text = Text.of(content.split("\n"));
  if (language.get(output.state) !== LANGUAGES[view]) {
    const changes = { from: 0, to: output.state.doc.length, insert: text };
    output.dispatch({ changes, effects: language.reconfigure(LANGUAGES[view]) });
    output.scrollDOM.scrollTo(0, 0);
  } else if (!text.eq(output.state.doc)) {
    output.dispatch({ changes: changesTo(output, text) });
  }
}
