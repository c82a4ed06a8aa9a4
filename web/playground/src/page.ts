// Holds the state, and ties the parts of the page to it.

import { isolateHistory } from "@codemirror/commands";
import type { Extension } from "@codemirror/state";
import { EditorView } from "@codemirror/view";

import type { Mark, Problem } from "../generated/spirant_playground.js";
import { createControls } from "./controls.ts";
import { Counterparts, type Side } from "./counterparts.ts";
import { byId, prose } from "./dom.ts";
import { assistance } from "./editor/assistance.ts";
import { lights } from "./editor/lights.ts";
import { showMarks } from "./editor/marks.ts";
import { createOutput, showOutput } from "./editor/output.ts";
import { createSource } from "./editor/source.ts";
import { FIRST_STATE } from "./examples.ts";
import { showProblems } from "./problems.ts";
import { copyLink, download, readAddress, writeAddressSoon } from "./sharing.ts";
import { type State, fileName } from "./state.ts";
import { type Display, type Outcome, type Product, Updater } from "./updater.ts";

const panel = byId("output", HTMLElement);
const status = byId("status", HTMLElement);
const downloadButton = byId("download", HTMLButtonElement);

function statusText({ problems, product, failure }: Outcome, shown?: Product): string {
  if (product) {
    const time = product.milliseconds.toFixed(product.milliseconds < 10 ? 1 : 0);
    return `${product.words.byteLength.toLocaleString("en")} bytes of SPIR-V in ${time} ms`;
  }
  const count = problems.filter((problem) => problem.severity === "error").length;
  const errors = count === 1 ? "1 error" : `${String(count)} errors`;
  const reason = failure === undefined ? errors : `Error: ${failure.replace(/\.?\s*$/, "")}`;
  return shown ? `${reason}. Showing the last module that compiled.` : `${reason}.`;
}

class Page implements Display {
  private state: State;
  /** What the button downloads. It is what the output shows, and is missing during an error. */
  private product: Product | undefined;
  private readonly source: EditorView;
  private readonly output: EditorView;
  private readonly counterparts: Counterparts;
  private readonly updater = new Updater(this);
  private readonly showControls = createControls(this.change.bind(this), this.load.bind(this));

  constructor(state: State) {
    const onEdit = EditorView.updateListener.of((update) => {
      if (update.docChanged) this.change({ source: update.state.doc.toString() });
    });
    const extensions = [onEdit, assistance(() => this.state), this.watch("source")];
    this.source = createSource(state.source, extensions);
    this.output = createOutput(this.watch("output"));
    this.counterparts = new Counterparts({ source: this.source, output: this.output });

    // The editor has made all line breaks alike, and offsets count in its text.
    this.state = { ...state, source: this.source.state.doc.toString() };
    this.showControls(this.state);
    this.updater.update(this.state);

    byId("share", HTMLElement).addEventListener("click", () => void copyLink(this.state));
    downloadButton.addEventListener("click", () => {
      if (this.product) download(this.product);
    });
  }

  private watch(side: Side): Extension {
    return lights({
      cursorMoved: () => {
        this.counterparts.cursorMoved(side);
      },
      pointerMoved: (line) => {
        this.counterparts.pointerMoved(side, line);
      },
    });
  }

  private change(change: Partial<State>): void {
    this.state = { ...this.state, ...change };
    panel.ariaBusy = "true";
    this.counterparts.suspend();
    if (change.view) this.counterparts.reset();
    this.showControls(this.state);
    this.updater.update(this.state);
    writeAddressSoon(this.state);
  }

  /** Opens an example or a link. Undo brings the old text back. */
  load({ source, ...settings }: Partial<State>): void {
    this.state = { ...this.state, ...settings };
    this.updater.forget();
    this.counterparts.reset();
    this.source.dispatch({
      changes: { from: 0, to: this.source.state.doc.length, insert: source },
      selection: { anchor: 0 },
      annotations: isolateHistory.of("full"),
    });
    this.change({});
    for (const view of [this.source, this.output]) view.scrollDOM.scrollTo(0, 0);
  }

  showOutcome(outcome: Outcome, shown: Product | undefined): void {
    this.product = outcome.product;
    showOutput(this.output, outcome.state.view, shown?.text ?? "");
    panel.ariaBusy = String(outcome.state !== this.state);
    panel.classList.toggle("stale", !this.product);
    panel.classList.toggle("empty", !shown);

    status.replaceChildren(...prose(statusText(outcome, shown)));
    status.classList.toggle("error", !this.product);
    downloadButton.disabled = !this.product;
    downloadButton.title = this.product ? `Save ${fileName(outcome.state)}.spv` : "";
  }

  // These three hold places in the text, so they are dropped if that may have changed.

  showProblems(state: State, problems: Problem[]): void {
    if (state === this.state) showProblems(this.source, problems);
  }

  showMarks(state: State, marks: Mark[]): void {
    if (state === this.state) showMarks(this.source, marks);
  }

  showLinks(state: State, links: Uint32Array): void {
    if (state === this.state) this.counterparts.setLinks(links);
  }
}

export async function start(): Promise<void> {
  const page = new Page((await readAddress()) ?? FIRST_STATE);
  addEventListener("hashchange", () => {
    void readAddress().then((state) => {
      if (state) page.load(state);
    });
  });
}
