export interface Job {
  compiler: "spirant" | "glslang";
  /** The address of its entry point. */
  url: string;
  source: string;
  stage: "vert" | "frag" | "comp";
}

/** In milliseconds. */
export interface Times {
  /** From before the import to the first module. */
  first: number;
  warm: number;
}

interface Glslang {
  compileGLSL(source: string, stage: string): Uint32Array;
}

/** Runs in a new process of Node.js or a new browser, so it uses nothing from outside itself. */
export async function measure({ compiler, url, source, stage }: Job): Promise<Times> {
  const started = performance.now();
  let compile: () => unknown;
  if (compiler === "spirant") {
    const spirant = (await import(url)) as typeof import("spirant");
    await spirant.init({ tools: false });
    compile = () => spirant.compile(source, { stage });
  } else {
    const loading = ((await import(url)) as { default(): Glslang | Promise<Glslang> }).default();
    // In Node.js it has a `then` that gives itself again, so awaiting that would never end.
    const glslang = loading instanceof Promise ? await loading : loading;
    const name = { vert: "vertex", frag: "fragment", comp: "compute" }[stage];
    compile = () => glslang.compileGLSL(source, name);
  }
  compile();
  const first = performance.now() - started;

  const meanOver = (milliseconds: number): number => {
    const start = performance.now();
    let count = 0;
    for (; performance.now() - start < milliseconds; count += 1) compile();
    return (performance.now() - start) / count;
  };
  // The engine optimizes in the background for a while.
  meanOver(1000);
  return { first, warm: meanOver(300) };
}
