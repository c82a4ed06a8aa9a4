// Lights up a line of one side together with its counterpart on the other.

import type { EditorView } from "@codemirror/view";

import { type Lines, light, reveal } from "./editor/lights.ts";

export type Side = "source" | "output";

export class Counterparts {
  private readonly views: Record<Side, EditorView>;
  /** For each line of the output, the first and the last line of its origin, or two zeros. */
  private links: Uint32Array | undefined;
  /** The side whose cursor has moved last. */
  private leader: Side = "source";
  private isRevealDue = false;

  constructor(views: Record<Side, EditorView>) {
    this.views = views;
  }

  /** The texts are changing. The lights stay until there are new links, so as not to flicker. */
  suspend(): void {
    this.links = undefined;
  }

  /** The output will be quite another, which opens at the counterpart of the shader's cursor. */
  reset(): void {
    this.suspend();
    this.cursorMoved("source");
    light(this.views.source, []);
    light(this.views.output, []);
  }

  setLinks(links: Uint32Array): void {
    this.links = links;
    this.followCursor();
  }

  cursorMoved(side: Side): void {
    this.leader = side;
    this.isRevealDue = true;
    this.followCursor();
  }

  /** The pointer leads while it is over a line, and scrolls nothing. */
  pointerMoved(side: Side, line: number | undefined): void {
    if (line === undefined) this.followCursor();
    else this.show(side, line);
  }

  private followCursor(): void {
    const { doc, selection } = this.views[this.leader].state;
    const lit = this.show(this.leader, doc.lineAt(selection.main.head).number);
    if (!lit || !this.isRevealDue) return;
    const other = this.leader === "source" ? "output" : "source";
    reveal(this.views[other], lit[other]);
    this.isRevealDue = false;
  }

  private show(side: Side, line: number): Record<Side, Lines[]> | undefined {
    if (!this.links) return undefined;
    const origin = side === "source" ? narrowest(this.links, line) : originOf(this.links, line);
    const lit = { source: origin ? [origin] : [], output: origin ? runs(this.links, origin) : [] };
    light(this.views.source, lit.source);
    light(this.views.output, lit.output);
    return lit;
  }
}

function originOf(links: Uint32Array, line: number): Lines | undefined {
  const first = links[2 * line - 2];
  const last = links[2 * line - 1];
  return first && last ? { first, last } : undefined;
}

/** The smallest origin that holds a line of the shader, so that a member wins over its block. */
function narrowest(links: Uint32Array, sourceLine: number): Lines | undefined {
  let best: Lines | undefined;
  for (let line = 1; line <= links.length / 2; line++) {
    const origin = originOf(links, line);
    if (!origin || sourceLine < origin.first || sourceLine > origin.last) continue;
    if (!best || origin.last - origin.first < best.last - best.first) best = origin;
  }
  return best;
}

/** The lines of the output that come from within an origin. */
function runs(links: Uint32Array, { first, last }: Lines): Lines[] {
  const found: Lines[] = [];
  for (let line = 1; line <= links.length / 2; line++) {
    const origin = originOf(links, line);
    if (!origin || origin.first < first || origin.last > last) continue;
    const previous = found.at(-1);
    if (previous?.last === line - 1) previous.last = line;
    else found.push({ first: line, last: line });
  }
  return found;
}
