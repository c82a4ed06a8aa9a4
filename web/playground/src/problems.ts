// The errors and warnings, in the text and in the list below it.

import { type Diagnostic, forEachDiagnostic, setDiagnostics } from "@codemirror/lint";
import type { Text } from "@codemirror/state";
import type { EditorView } from "@codemirror/view";

import type { Fix, Problem } from "../generated/spirant_playground.js";
import { byId, element, prose } from "./dom.ts";

/** More would only slow the page down. */
const MAX_PROBLEMS = 100;

const list = byId("problems", HTMLUListElement);

function button(className: string, content: (Node | string)[], act: () => void): HTMLElement {
  const made = element("button", className, ...content);
  made.type = "button";
  made.addEventListener("click", act);
  return made;
}

function description(problem: Problem): HTMLElement {
  const [first = "", ...notes] = problem.message.split("\n");
  const noted = notes.map((note) => element("span", "note", " ", ...prose(note)));
  return element("span", "message", ...prose(first), ...noted);
}

/** `text` is what the fix was made for. After a change it would land in the wrong place. */
function fixButton(view: EditorView, text: Text, fix: Fix): HTMLElement {
  return button("fix", prose(fix.title), () => {
    if (!view.state.doc.eq(text)) return;
    const changes = view.state.changes({ ...fix.span, insert: fix.text });
    const selection = { anchor: fix.span.from + fix.text.length };
    view.dispatch({ changes, selection, scrollIntoView: true });
    view.focus();
  });
}

function goTo(view: EditorView, wanted: Diagnostic): void {
  let anchor: number | undefined;
  // The editor moves a diagnostic along with its text.
  forEachDiagnostic(view.state, (diagnostic, from) => {
    if (diagnostic === wanted) anchor = from;
  });
  if (anchor !== undefined) view.dispatch({ selection: { anchor }, scrollIntoView: true });
  view.focus();
}

/** The problems are those of the text that the editor has now. */
export function showProblems(view: EditorView, problems: Problem[]): void {
  const text = view.state.doc;
  const diagnostics: Diagnostic[] = [];
  const rows: HTMLElement[] = [];
  for (const problem of problems.slice(0, MAX_PROBLEMS)) {
    const { span, severity, message } = problem;
    const fixes = (): HTMLElement[] => problem.fixes.map((fix) => fixButton(view, text, fix));
    const renderMessage = (): Node => element("div", "", description(problem), ...fixes());
    const diagnostic = { ...span, severity, message, renderMessage };
    diagnostics.push(diagnostic);

    const line = text.lineAt(span.from);
    const place = `${String(line.number)}:${String(span.from - line.from + 1)}`;
    const parts = [element("span", "severity", severity), " ", element("span", "place", place)];
    const jump = button("jump", [...parts, " ", description(problem)], () => {
      goTo(view, diagnostic);
    });
    jump.title = problem.code;
    rows.push(element("li", severity, jump, ...fixes()));
  }

  const more = problems.length - rows.length;
  if (more > 0) rows.push(element("li", "plain", `And ${String(more)} more`));
  if (rows.length === 0) rows.push(element("li", "plain clean", "No problems"));
  list.replaceChildren(...rows);
  view.dispatch(setDiagnostics(view.state, diagnostics));
}
