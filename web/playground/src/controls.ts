// The settings, the examples and the tabs.

import { byId, element } from "./dom.ts";
import { EXAMPLES } from "./examples.ts";
import { LEVELS, STAGES, type State, TARGETS, VIEWS, type View } from "./state.ts";
import { choice, fileName, targetOf } from "./state.ts";

type Change = (change: Partial<State>) => void;

function select<Table extends Record<string, string>>(
  id: string,
  table: Table,
  choose: (value: keyof Table) => void,
): HTMLSelectElement {
  const menu = byId(id, HTMLSelectElement);
  menu.append(...Object.entries(table).map(([value, label]) => new Option(label, value)));
  menu.addEventListener("change", () => {
    choose(choice(table, menu.value));
  });
  return menu;
}

/** The tabs are one stop for the Tab key, and the arrows move among them. */
function tabs(change: Change): HTMLButtonElement[] {
  const views = Object.keys(VIEWS) as View[];
  const buttons: HTMLButtonElement[] = [];
  for (const [index, view] of views.entries()) {
    const button = element("button", "", VIEWS[view]);
    buttons.push(button);
    Object.assign(button, { id: `view-${view}`, type: "button", role: "tab" });
    button.setAttribute("aria-controls", "output");
    button.addEventListener("click", () => {
      change({ view });
    });
    button.addEventListener("keydown", (event) => {
      const moves = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: -1 };
      if (!Object.hasOwn(moves, event.key) || event.altKey || event.metaKey) return;
      event.preventDefault();
      const next = buttons.at(moves[choice(moves, event.key)] % buttons.length);
      next?.focus();
      next?.click();
    });
  }
  byId("views", HTMLElement).append(...buttons);
  return buttons;
}

/** Wires the controls, and gives the function that makes them show a state. */
export function createControls(change: Change, load: Change): (state: State) => void {
  const stage = select("stage", STAGES, (value) => {
    change({ stage: value });
  });
  const target = select("target", TARGETS, (value) => {
    change({ target: value });
  });
  const optimize = select("optimize", LEVELS, (value) => {
    change({ optimize: value });
  });
  const names = byId("names", HTMLInputElement);
  names.addEventListener("change", () => {
    change({ keepsNames: names.checked });
  });

  const examples = byId("example", HTMLSelectElement);
  examples.append(Object.assign(new Option("Choose…", ""), { disabled: true }));
  examples.append(...Object.keys(EXAMPLES).map((name) => new Option(name)));
  examples.addEventListener("change", () => {
    load(EXAMPLES[choice(EXAMPLES, examples.value)]);
  });
  const buttons = tabs(change);

  return (state) => {
    stage.value = state.stage;
    target.value = targetOf(state);
    target.disabled = state.view === "wgsl";
    target.title = target.disabled ? "WGSL is always compiled for WebGPU" : "";
    optimize.value = state.optimize;
    names.disabled = state.optimize === "none";
    names.checked = state.keepsNames || names.disabled;

    const example = Object.entries(EXAMPLES).find(([, { source }]) => source === state.source);
    examples.value = example?.[0] ?? "";
    byId("file-name", HTMLElement).textContent = fileName(state);

    const selected = `view-${state.view}`;
    byId("output", HTMLElement).setAttribute("aria-labelledby", selected);
    for (const button of buttons) {
      button.ariaSelected = String(button.id === selected);
      button.tabIndex = button.id === selected ? 0 : -1;
    }
  };
}
