// Brings the page up to date with a state: first the output, and then its problems and links.

import type { Mark, Problem } from "../generated/spirant_playground.js";
import { latest } from "./latest.ts";
import { compiler, editor, wgsl } from "./services.ts";
import { type State, targetOf } from "./state.ts";

const STAND_IN_DELAY = 300;

/** A module, and the text that the state's view has for it. */
export interface Product {
  state: State;
  words: Uint32Array<ArrayBuffer>;
  text: string;
  /** How long the compiler took. */
  milliseconds: number;
}

export interface Outcome {
  state: State;
  problems: Problem[];
  product?: Product;
  /** Why there is no product, if the problems do not say. */
  failure?: string;
}

export interface Display {
  /** `shown` is the outcome's product, or else that of the last shader which compiled. */
  showOutcome(outcome: Outcome, shown: Product | undefined): void;
  showProblems(state: State, problems: Problem[]): void;
  showMarks(state: State, marks: Mark[]): void;
  showLinks(state: State, links: Uint32Array): void;
}

async function textOf(state: State, words: Uint32Array, outdated: AbortSignal): Promise<string> {
  const { view } = state;
  let text: string | Error;
  if (view === "spirv") {
    text = await compiler.call((calls) => calls.disassemble(words), outdated);
  } else if (view === "wgsl") {
    text = await wgsl.call<string | Error>((calls) => calls.write(words), outdated);
  } else {
    const named = await compiler.call((calls) => calls.reflectionBuild(state), outdated);
    text = await editor.call<string | Error>((calls) => calls.report(view, named), outdated);
  }
  if (text instanceof Error) throw text;
  return text.trimEnd();
}

async function produce(state: State, outdated: AbortSignal): Promise<Outcome> {
  try {
    if (state.optimize !== "none" || targetOf(state) === "webgpu") {
      await compiler.loadMore((calls) => calls.loadOptimizer(), outdated);
    }
    const { module, problems } = await compiler.call((calls) => calls.compile(state), outdated);
    if (!module) return { state, problems };
    const text = await textOf(state, module.words, outdated);
    return { state, problems, product: { state, ...module, text } };
  } catch (error) {
    return { state, problems: [], failure: (error as Error).message };
  }
}

async function linksOf(product: Product, outdated: AbortSignal): Promise<Uint32Array> {
  const { state, text, words } = product;
  const { view } = state;
  if (view !== "spirv") return editor.call((calls) => calls.linkText(state, view, text), outdated);

  // The next key would have to wait for a slow debug build, so that waits for a pause.
  await new Promise((resolve) => setTimeout(resolve, Math.min(4 * product.milliseconds, 400)));
  outdated.throwIfAborted();
  const debug = await compiler.call((calls) => calls.debugBuild(state), outdated);
  return editor.call((calls) => calls.linkListing(state, text, words, debug), outdated);
}

/** Only a finished module shows some errors, such as what WebGPU lacks. */
function withLateErrors(problems: Problem[], ofCompiler: Problem[]): Problem[] {
  const isError = (problem: Problem): boolean => problem.severity === "error";
  return problems.some(isError) ? problems : [...ofCompiler.filter(isError), ...problems];
}

export class Updater {
  private readonly display: Display;
  private shown: Product | undefined;
  private lastGood: State | undefined;
  private isNewShader = false;
  private standIn: number | undefined;

  constructor(display: Display) {
    this.display = display;
  }

  /** What the next state gives has nothing to do with what is shown. */
  forget(): void {
    this.isNewShader = true;
  }

  readonly update = latest(async (state: State, outdated) => {
    if (this.isNewShader) this.shown = this.lastGood = undefined;
    this.isNewShader = false;

    const outcome = await produce(state, outdated);
    let shown = outcome.product ?? this.shown;
    if (outcome.product) {
      this.lastGood = state;
    } else if (this.lastGood && shown?.state.view !== state.view) {
      shown = (await produce({ ...this.lastGood, view: state.view }, outdated)).product;
    }
    // A call may have been given up for the sake of the next state.
    if (outdated.aborted && !outcome.product) return;

    this.shown = shown;
    this.display.showOutcome(outcome, shown);
    if (outdated.aborted) return;
    this.standInForEditor(outcome);
    this.addDetails(outcome);
  });

  /** Shows the compiler's problems while the editor is missing, or is slow to find an error. */
  private standInForEditor({ state, problems, product }: Outcome): void {
    clearTimeout(this.standIn);
    const show = (): void => {
      this.display.showProblems(state, problems);
    };
    if (!editor.isReady) show();
    else if (!product) this.standIn = window.setTimeout(show, STAND_IN_DELAY);
  }

  /** The first call loads the editor's WebAssembly, which so comes after the first module. */
  private readonly addDetails = latest(async ({ state, problems, product }: Outcome, outdated) => {
    const checking = editor.call((calls) => calls.check(state), outdated);
    const checked = await checking.catch(() => ({ problems, marks: [] }));
    if (outdated.aborted) return;
    clearTimeout(this.standIn);
    this.display.showProblems(state, withLateErrors(checked.problems, problems));
    this.display.showMarks(state, checked.marks);

    // The page works without links, and the next state tries again.
    const links = product && (await linksOf(product, outdated).catch(() => undefined));
    this.display.showLinks(state, links ?? new Uint32Array());
  });
}
