// A worker that is replaced when it fails, or when it takes long over what nobody wants any more.

import { type Remote, wrap } from "comlink";

/** How long a call may go on once its result is out of date, in milliseconds. */
const PATIENCE = 2000;

interface Loadable {
  load(): Promise<void>;
}

/** Rejects when the signal is given. */
function rejection(signal: AbortSignal): Promise<never> {
  return new Promise((_, reject) => {
    const fail = (): void => {
      reject(signal.reason as Error);
    };
    if (signal.aborted) fail();
    signal.addEventListener("abort", fail);
  });
}

/** One life of a worker. */
class Instance<Calls extends Loadable> {
  readonly calls: Remote<Calls>;
  readonly loading: Promise<void>;
  readonly failure: Error;
  isLoaded = false;
  isStopped = false;
  private readonly worker: Worker;
  /** What rejects each call that has no answer yet. */
  private readonly waiting = new Set<(reason: Error) => void>();

  constructor(name: string, url: string) {
    // A worker inherits the page's Content-Security-Policy only if it starts from a blob.
    const script = `import ${JSON.stringify(new URL(url, location.href).href)};`;
    const blob = URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
    this.worker = new Worker(blob, { type: "module", name });
    this.calls = wrap(this.worker);

    this.failure = new Error(`the ${name} could not be loaded`);
    this.worker.addEventListener("error", () => {
      this.stop(this.failure);
    });
    this.loading = this.load((this.calls as Remote<Loadable>).load()).then(() => {
      this.isLoaded = true;
      URL.revokeObjectURL(blob);
    });
  }

  /** A download that fails stops the worker, so that the next call tries again. */
  load(download: Promise<void>): Promise<void> {
    return this.answer(download).catch(() => {
      this.stop(this.failure);
    });
  }

  /** A worker that is stopped never answers, so this rejects in its place. */
  answer<Result>(call: Promise<Result>): Promise<Result> {
    return new Promise((resolve, reject) => {
      this.waiting.add(reject);
      void call.then(resolve, reject).finally(() => this.waiting.delete(reject));
    });
  }

  stop(reason: Error): void {
    this.isStopped = true;
    this.worker.terminate();
    for (const reject of this.waiting) reject(reason);
  }
}

export class Service<Calls extends Loadable> {
  private readonly name: string;
  private readonly url: string;
  private instance?: Instance<Calls>;

  constructor(name: string, url: string) {
    this.name = name;
    this.url = url;
  }

  get isReady(): boolean {
    return this.instance?.isLoaded === true && !this.instance.isStopped;
  }

  start(): Instance<Calls> {
    if (!this.instance || this.instance.isStopped) {
      this.instance = new Instance(this.name, this.url);
    }
    return this.instance;
  }

  private async loaded(outdated: AbortSignal): Promise<Instance<Calls>> {
    const instance = this.start();
    if (!instance.isLoaded) await Promise.race([instance.loading, rejection(outdated)]);
    if (instance.isStopped) throw instance.failure;
    return instance;
  }

  /** Waits for a further download, which goes on even if the wait becomes out of date. */
  async loadMore(
    action: (calls: Remote<Calls>) => Promise<void>,
    outdated: AbortSignal,
  ): Promise<void> {
    const instance = await this.loaded(outdated);
    await Promise.race([instance.load(action(instance.calls)), rejection(outdated)]);
    if (instance.isStopped) throw instance.failure;
  }

  /**
   * Whatever a call throws counts as a trap, after which its WebAssembly cannot be trusted.
   * `outdated` says that a later call is waiting.
   */
  async call<Result>(
    action: (calls: Remote<Calls>) => Promise<Result>,
    outdated: AbortSignal = new AbortController().signal,
  ): Promise<Result> {
    const instance = await this.loaded(outdated);

    let timer: number | undefined;
    const losePatience = (): void => {
      timer = window.setTimeout(() => {
        instance.stop(new Error("it took too long"));
      }, PATIENCE);
    };
    if (outdated.aborted) losePatience();
    outdated.addEventListener("abort", losePatience);

    try {
      return await instance.answer(action(instance.calls));
    } catch (cause) {
      instance.stop(cause as Error);
      throw new Error(`the ${this.name} failed: ${(cause as Error).message}`, { cause });
    } finally {
      outdated.removeEventListener("abort", losePatience);
      clearTimeout(timer);
    }
  }
}
