// All that the user can choose. Each table gives the labels of a setting's values.

export const STAGES = {
  vert: "Vertex",
  tesc: "Tess. control",
  tese: "Tess. evaluation",
  geom: "Geometry",
  frag: "Fragment",
  comp: "Compute",
  task: "Task",
  mesh: "Mesh",
  rgen: "Ray generation",
  rint: "Intersection",
  rahit: "Any hit",
  rchit: "Closest hit",
  rmiss: "Miss",
  rcall: "Callable",
};

export const TARGETS = {
  "vulkan1.0": "Vulkan 1.0",
  "vulkan1.1": "Vulkan 1.1",
  "vulkan1.2": "Vulkan 1.2",
  "vulkan1.3": "Vulkan 1.3",
  "vulkan1.4": "Vulkan 1.4",
  opengl: "OpenGL 4.5",
  webgpu: "WebGPU",
};

export const LEVELS = { none: "No", performance: "For speed", size: "For size" };

export const VIEWS = {
  spirv: "SPIR-V",
  reflection: "Reflection",
  rust: "Rust",
  c: "C",
  cpp: "C++",
  wgsl: "WGSL",
};

export type View = keyof typeof VIEWS;

export interface State {
  readonly source: string;
  readonly stage: keyof typeof STAGES;
  readonly target: keyof typeof TARGETS;
  readonly optimize: keyof typeof LEVELS;
  /** Whether an optimized module keeps its names, as any other does. */
  readonly keepsNames: boolean;
  readonly view: View;
}

/** WGSL is always written from a module for WebGPU. */
export function targetOf(state: State): State["target"] {
  return state.view === "wgsl" ? "webgpu" : state.target;
}

export function fileName(state: State): string {
  return `shader.${state.stage}`;
}

/** Throws unless a table has the value. */
export function choice<Table extends object>(table: Table, value: string | null): keyof Table {
  if (value === null || !Object.hasOwn(table, value)) throw new Error("unknown setting");
  return value as keyof Table;
}
