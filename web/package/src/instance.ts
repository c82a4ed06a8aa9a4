/** Loads a WebAssembly module, and replaces its instance after a trap. */

import type { WasmSource } from "./bytes.js";

/** What wasm-bindgen writes for each module. */
export interface Glue {
  default(options: { module_or_path: WasmSource }): Promise<unknown>;
  initSync(options: { module: BufferSource }): unknown;
  __wbg_reset_state(): void;
}

/** The part of Node.js that is used. Deno and Bun have it too, and bundlers leave it alone. */
interface Runtime {
  process?: { getBuiltinModule?(name: "fs"): Files };
}

interface Files {
  readFileSync(file: URL): BufferSource;
}

export class Instance {
  readonly #glue: Glue;
  readonly #url: URL;
  #isLoaded = false;
  /** How many calls are running. An include callback may start another. */
  #depth = 0;
  /** Set from a trap until the outermost call has ended. */
  #trap: Error | undefined;

  constructor(glue: Glue, url: URL) {
    this.#glue = glue;
    this.#url = url;
  }

  async init(source?: WasmSource): Promise<void> {
    // From a disk, it is loaded only if it is ever called.
    if (source === undefined && this.#files()) return;
    await this.#glue.default({ module_or_path: source ?? this.#url });
    this.#isLoaded = true;
  }

  /**
   * Runs calls of the glue. The Rust side throws only strings, so an `Error` means that
   * it was cut short, and that its memory may be in any state.
   */
  call<T>(work: () => T): T {
    if (!this.#isLoaded) this.#loadFromDisk();
    this.throwIfTrapped();

    this.#depth += 1;
    try {
      return work();
    } catch (thrown) {
      if (!(thrown instanceof Error)) throw thrown;
      const message = `spirant ran out of memory or stack, or has a bug: ${thrown.message}`;
      this.#trap ??= new Error(message, { cause: thrown });
      throw this.#trap;
    } finally {
      this.#depth -= 1;
      if (this.#depth === 0 && this.#trap) {
        this.#glue.__wbg_reset_state();
        this.#trap = undefined;
      }
    }
  }

  /** Keeps a call from going on after one inside it has trapped. */
  throwIfTrapped(): void {
    if (this.#trap) throw this.#trap;
  }

  /** The file system, if the module is on one. */
  #files(): Files | undefined {
    if (this.#url.protocol !== "file:") return undefined;
    return (globalThis as Runtime).process?.getBuiltinModule?.("fs");
  }

  #loadFromDisk(): void {
    const files = this.#files();
    if (!files) throw new Error("this part of spirant is not loaded: first `await init()`");
    this.#glue.initSync({ module: files.readFileSync(this.#url) });
    this.#isLoaded = true;
  }
}
