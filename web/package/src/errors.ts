/** A place in a source. */
export interface Place {
  file: string;
  /** From 1. */
  line: number;
  /** From 1, in bytes of UTF-8. */
  column: number;
  /** In bytes of UTF-8. */
  length: number;
  /** What to show under the mark. It may be empty. */
  label: string;
}

/** An error or a warning, as `spirant compile --diagnostics=json` prints it. */
export interface Diagnostic {
  severity: "error" | "warning";
  /** The kind of mistake, such as `undeclared-name`. */
  code: string;
  message: string;
  place: Place | null;
  /** The macros that led to the fault, and earlier declarations. */
  related: Place[];
  /** Each `#include` that led to the place, the innermost first. */
  included_from: { file: string; line: number }[];
  notes: string[];
  help: string | null;
}

/** A shader or a module is at fault. The message shows every diagnostic to a person. */
export class SpirantError extends Error {
  override readonly name = "SpirantError";
  /** The errors, with any warnings among them. */
  readonly diagnostics: Diagnostic[];

  constructor(message: string, diagnostics: Diagnostic[], options?: { cause?: unknown }) {
    super(message, options);
    this.diagnostics = diagnostics;
  }
}
