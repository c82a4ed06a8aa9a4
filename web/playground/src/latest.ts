/**
 * Gives a function that runs `job` for one input at a time. Of the inputs that come meanwhile only
 * the last is kept, and the running job's signal says that it is out of date.
 */
export function latest<Input>(
  job: (input: Input, outdated: AbortSignal) => Promise<void>,
): (input: Input) => void {
  let running: AbortController | undefined;
  let next: Input | undefined;

  function run(input: Input): void {
    running = new AbortController();
    next = undefined;
    void job(input, running.signal).finally(() => {
      running = undefined;
      if (next !== undefined) run(next);
    });
  }

  return (input) => {
    next = input;
    if (running) running.abort();
    else run(input);
  };
}
