import camera from "../examples/camera.rgen?raw";
import lighting from "../examples/lighting.frag?raw";
import mistakes from "../examples/mistakes.frag?raw";
import particles from "../examples/particles.comp?raw";
import skinning from "../examples/skinning.vert?raw";
import sum from "../examples/sum.comp?raw";
import type { State } from "./state.ts";

export const EXAMPLES = {
  Lighting: { source: lighting, stage: "frag", target: "vulkan1.0" },
  Skinning: { source: skinning, stage: "vert", target: "vulkan1.0" },
  Particles: { source: particles, stage: "comp", target: "vulkan1.0" },
  "Subgroup sum": { source: sum, stage: "comp", target: "vulkan1.1" },
  "Ray tracing": { source: camera, stage: "rgen", target: "vulkan1.2" },
  "Three mistakes": { source: mistakes, stage: "frag", target: "vulkan1.2" },
} satisfies Record<string, Partial<State>>;

export const FIRST_STATE: State = {
  ...EXAMPLES.Lighting,
  optimize: "none",
  keepsNames: false,
  view: "spirv",
};
