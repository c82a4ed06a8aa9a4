// The colours that only the compiler can tell: the shader's types, macros, and what `#if` skips.

import { Prec, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";

import type { Mark } from "../../generated/spirant_playground.js";

const setMarks = StateEffect.define<DecorationSet>();

const DECORATIONS: Record<Mark["kind"], Decoration> = {
  type: Decoration.mark({ class: "token-type" }),
  macro: Decoration.mark({ class: "token-macro" }),
  inactive: Decoration.mark({ class: "inactive" }),
};

export const marks = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (set, { effects, changes }) =>
    effects.find((effect) => effect.is(setMarks))?.value ?? set.map(changes),
  // The innermost element gives the colour.
  provide: (field) => Prec.highest(EditorView.decorations.from(field)),
});

export function showMarks(view: EditorView, found: Mark[]): void {
  const filled = found.filter(({ span }) => span.from < span.to);
  const ranges = filled.map(({ kind, span }) => DECORATIONS[kind].range(span.from, span.to));
  view.dispatch({ effects: setMarks.of(Decoration.set(ranges)) });
}
