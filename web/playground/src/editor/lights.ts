// The lines of an editor that are lit, and the line that the user points at.

import { type Extension, type Range, StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView } from "@codemirror/view";

/** Lines count from 1. */
export interface Lines {
  first: number;
  last: number;
}

export interface Watcher {
  cursorMoved: () => void;
  pointerMoved: (line: number | undefined) => void;
}

const setLit = StateEffect.define<Lines[]>();
const litLine = Decoration.line({ class: "lit" });

const lit = StateField.define<Lines[]>({
  create: () => [],
  update: (runs, { effects }) => effects.find((effect) => effect.is(setLit))?.value ?? runs,
});

const decorations = EditorView.decorations.compute([lit, "doc"], (state) => {
  const ranges: Range<Decoration>[] = [];
  for (const { first, last } of state.field(lit)) {
    for (let line = first; line <= Math.min(last, state.doc.lines); line++) {
      ranges.push(litLine.range(state.doc.line(line).from));
    }
  }
  return Decoration.set(ranges);
});

export function lights({ cursorMoved, pointerMoved }: Watcher): Extension {
  let pointed: number | undefined;
  const point = (line: number | undefined): void => {
    if (line !== pointed) pointerMoved((pointed = line));
  };

  const onPointer = EditorView.domEventObservers({
    pointermove(event, view) {
      if (event.pointerType === "touch" || event.buttons !== 0) return;
      const height = event.clientY - view.documentTop;
      const block = view.lineBlockAtHeight(height);
      point(height > block.bottom ? undefined : view.state.doc.lineAt(block.from).number);
    },
    pointerleave() {
      point(undefined);
    },
  });
  const onCursor = EditorView.updateListener.of((update) => {
    if (update.selectionSet) cursorMoved();
  });
  return [lit, decorations, onPointer, onCursor];
}

export function light(view: EditorView, runs: Lines[]): void {
  if (JSON.stringify(runs) !== JSON.stringify(view.state.field(lit))) {
    view.dispatch({ effects: setLit.of(runs) });
  }
}

/** Scrolls the editor, and never the page, to the longest run unless that is in sight. */
export function reveal(view: EditorView, runs: Lines[]): void {
  const { doc } = view.state;
  const longest = runs.toSorted((a, b) => a.last - a.first - (b.last - b.first)).at(-1);
  if (!longest || longest.last > doc.lines) return;

  const { top } = view.lineBlockAt(doc.line(longest.first).from);
  const { bottom } = view.lineBlockAt(doc.line(longest.last).from);
  const { scrollTop, clientHeight } = view.scrollDOM;
  const inSight = Math.min(bottom, scrollTop + clientHeight) - Math.max(top, scrollTop);
  if (inSight < Math.min(bottom - top, clientHeight / 2)) {
    view.scrollDOM.scrollTop = top - Math.max(0, (clientHeight - (bottom - top)) / 2);
  }
}
