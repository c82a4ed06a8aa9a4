// Hover and completion. If the worker fails there is no answer, and the next question starts it
// again.

import {
  type CompletionContext,
  type CompletionResult,
  autocompletion,
} from "@codemirror/autocomplete";
import type { Extension } from "@codemirror/state";
import {
  type EditorView,
  type Tooltip,
  activateHover,
  closeHoverTooltips,
  hasHoverTooltips,
  hoverTooltip,
  keymap,
} from "@codemirror/view";

import { element, prose } from "../dom.ts";
import { editor } from "../services.ts";
import type { State } from "../state.ts";
import { colouredGlsl } from "./languages.ts";

async function hover(state: State, offset: number): Promise<Tooltip | null> {
  const found = await editor.call((calls) => calls.hover(state, offset)).catch(() => undefined);
  if (!found) return null;
  const notes = found.notes.map((note) => element("p", "", ...prose(note)));
  const dom = element("div", "hover", colouredGlsl(found.code), ...notes);
  dom.role = "tooltip";
  return { pos: found.span.from, end: found.span.to, above: true, create: () => ({ dom }) };
}

async function complete(
  state: State,
  context: CompletionContext,
): Promise<CompletionResult | null> {
  // A name has begun, or a dot follows something other than a number.
  const isWanted = context.matchBefore(/(?:\b[A-Za-z_]\w*\.?|[)\]]\.|#)$/) !== null;
  if (!isWanted && !context.explicit) return null;
  const offset = context.pos;
  const found = await editor.call((calls) => calls.complete(state, offset)).catch(() => undefined);
  if (!found) return null;

  // Among those that match equally well, the nearest declaration comes first.
  const options = found.items.map(({ label, kind, detail }, index) => {
    return { label, type: kind, detail, sortText: String(index).padStart(6, "0") };
  });
  return { from: found.span.from, options, validFor: /^\w*$/ };
}

/** An answer that is ready for the hover which is being opened. */
let fetched: Tooltip | null = null;

/** CodeMirror drops a hover that is still on its way at any update, so this asks first. */
async function hoverAtCursor(view: EditorView, state: State): Promise<void> {
  const { doc, selection } = view.state;
  const tooltip = await hover(state, selection.main.head);
  if (view.state.doc !== doc || !view.state.selection.eq(selection)) return;

  fetched = tooltip;
  activateHover(view, selection.main.head, 1, {
    until: (transaction) => transaction.docChanged || transaction.selection !== undefined,
  });
  fetched = null;
}

function closeHover(view: EditorView): boolean {
  if (!hasHoverTooltips(view.state)) return false;
  view.dispatch({ effects: closeHoverTooltips });
  return true;
}

export function assistance(state: () => State): Extension {
  const showHover = (view: EditorView): boolean => {
    void hoverAtCursor(view, state());
    return true;
  };
  return [
    hoverTooltip((_, offset) => fetched ?? hover(state(), offset), { hideOnChange: true }),
    autocompletion({ override: [(context) => complete(state(), context)] }),
    keymap.of([
      { key: "Mod-k", run: showHover },
      { key: "Escape", run: closeHover },
    ]),
  ];
}
