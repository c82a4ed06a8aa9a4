import type * as glue from "../wasm/spirant_compiler.js";
import { textBytes } from "./bytes.js";
import type { Diagnostic } from "./errors.js";
import type { Instance } from "./instance.js";
import type { CompileOptions, IncludeRequest, Stage } from "./options.js";

type Included = ReturnType<glue.Host["include"]>;

/** What one compilation calls back. */
export class Host implements glue.Host {
  stage: Stage = "vert";
  needsOptimizer = false;
  warnings: Diagnostic[] = [];
  /** What the callback has thrown. */
  cause: unknown;
  readonly #instance: Instance;
  readonly #callback: CompileOptions["include"];

  constructor(instance: Instance, callback: CompileOptions["include"]) {
    this.#instance = instance;
    this.#callback = callback;
  }

  include(name: string, isRelative: boolean, from: string, depth: number): Included {
    let included: Included;
    try {
      included = this.#find({ name, isRelative, from, depth });
    } catch (thrown) {
      this.cause ??= thrown;
      included = thrown instanceof Error ? thrown.message : "the option `include` has thrown";
    }
    this.#instance.throwIfTrapped();
    return included;
  }

  describe(stage: string, needsOptimizer: boolean): void {
    this.stage = stage as Stage;
    this.needsOptimizer = needsOptimizer;
  }

  warn(warnings: string): void {
    this.warnings = JSON.parse(warnings) as Diagnostic[];
  }

  #find(request: IncludeRequest): Included {
    if (!this.#callback) return "the option `include` was not given";
    const found = this.#callback(request);
    if (found === undefined || found === null) return "the option `include` has no such file";
    if (found instanceof Promise) return "the option `include` must not be asynchronous";

    const isNamed = typeof found === "object" && "text" in found;
    const { name, text } = isNamed ? found : { name: request.name, text: found };
    if (typeof name !== "string") return "the option `include` gave a text without a name";
    return { name, bytes: textBytes(text) };
  }
}
