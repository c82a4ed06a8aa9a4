import type { Text } from "./bytes.js";

/** A stage, by the extension of its files. */
export type Stage =
  | "vert" | "tesc" | "tese" | "geom" | "frag" | "comp" | "task" | "mesh"
  | "rgen" | "rint" | "rahit" | "rchit" | "rmiss" | "rcall";

export type SpirvVersion = `1.${0 | 1 | 2 | 3 | 4 | 5 | 6}`;

/** What GLSL can be compiled for. */
export type Target = `vulkan1.${0 | 1 | 2 | 3 | 4}` | "opengl" | "webgpu";

/** Whose rules a module must keep. */
export type Environment =
  | Exclude<Target, "opengl">
  | "vulkan1.1spv1.4"
  | `spv${SpirvVersion}`
  | `opengl4.${0 | 1 | 2 | 3 | 5}`
  | `opencl${"1.2" | "2.0" | "2.1" | "2.2"}${"" | "embedded"}`;

/** Which names a module keeps. Those of the `interface` are all that reflection needs. */
export type Names = "all" | "interface" | "none";

export type ResourceKind =
  | "sampler" | "texture" | "combined" | "image" | "uniform" | "buffer" | "acceleration";

/** An `#include` directive. */
export interface IncludeRequest {
  /** What stands between the quotes or the angle brackets. */
  name: string;
  /** Whether it has quotes. */
  isRelative: boolean;
  /** The name of the source that holds the directive. */
  from: string;
  /** 1 for a directive of the main file. */
  depth: number;
}

/** A source under another name than the directive's. Sources of one name count as one file. */
export interface Source {
  name: string;
  text: Text;
}

export interface CompileOptions {
  /** What messages call the source. One such as `sky.frag` also gives the stage. */
  name?: string;
  /** By default that of `#pragma shader_stage`, or of the name. */
  stage?: Stage;
  /** By default `vulkan1.0`. */
  target?: Target;
  /** By default the latest that the target takes. */
  spirvVersion?: SpirvVersion;
  /** Overrides `#version`, as `450` or `310es` do. */
  glslVersion?: string;
  /** Macros. A boolean is 1 or 0, and a whole number is an integer: write `"1.0"` for a float. */
  defines?: Record<string, string | number | boolean>;
  /** Gives an included file, or `undefined` if there is none. Without it nothing is included. */
  include?: (request: IncludeRequest) => Text | Source | undefined | null;
  optimize?: "none" | "performance" | "size";
  /** As `-g`, `-gV` and `-gVS`. */
  debug?: "none" | "lines" | "variables" | "variables-and-source";
  /** By default all, unless the module is optimized without debug information. */
  names?: Names;
  /** The entry point's name in the module. By default `main`. */
  entryPoint?: string;
  /** Exports what the source defines and imports what it only declares, for `link`. */
  library?: boolean;
  /** Gives a binding to each resource that has none. */
  autoBindings?: boolean;
  /** Gives a location to each input and output that has none. */
  autoLocations?: boolean;
  /** What is added to the bindings of each kind of resource. */
  bindingBases?: Partial<Record<ResourceKind, number>>;
  /** Keeps unused resources when optimizing. */
  preserveBindings?: boolean;
  /** Removes samplers, and makes each texture a combined one. */
  combineSamplers?: boolean;
  /** Packs vectors in blocks as HLSL does. */
  hlslOffsets?: boolean;
  /** Lets shaders for OpenGL compile for Vulkan, by `GL_EXT_vulkan_glsl_relaxed`. */
  relaxedRules?: boolean;
  /** For `webgpu`, leaves blocks as the source has them. The module is only for `reflect`. */
  forReflection?: boolean;
  /** Negates `gl_Position.y`. */
  invertY?: boolean;
  /** Makes `min`, `max` and `clamp` prefer numbers to NaN. */
  nanClamp?: boolean;
  /** Resource limits, such as `MaxDrawBuffers`. */
  limits?: Record<string, number>;
  /** Also gives the warnings of `spirant check`. */
  lint?: boolean;
  ignoreWarnings?: boolean;
  /** Makes warnings errors. */
  denyWarnings?: boolean;
}

export interface AssembleOptions {
  /** What messages call the text. */
  name?: string;
  /** Gives the version of SPIR-V. By default that of a `; Version:` comment, or the latest. */
  target?: Environment;
  /** Lets `%12` be the id 12. */
  preserveNumericIds?: boolean;
}

export interface DisassembleOptions {
  /** Prints ids as numbers. */
  rawIds?: boolean;
  noHeader?: boolean;
  noIndent?: boolean;
  /** Indents blocks by their depth in control flow. */
  nestedIndent?: boolean;
  /** Adds headings, and notes decorations beside their targets. */
  comments?: boolean;
  /** Notes the byte offset of each instruction. */
  offsets?: boolean;
}

/** Each switch allows what an optional feature of a device does. */
export interface ValidateOptions {
  /** By default `spv1.6`. */
  target?: Environment;
  relaxBlockLayout?: boolean;
  uniformBufferStandardLayout?: boolean;
  scalarBlockLayout?: boolean;
  workgroupScalarBlockLayout?: boolean;
  allowLocalSizeId?: boolean;
}

export interface OptimizeOptions {
  /** By default `performance`, unless there are `passes`. */
  level?: "performance" | "size";
  /** Flags of `spirant opt`, such as `--merge-blocks`. They run in order, before any level. */
  passes?: string[];
  /** By default `all`. */
  names?: Names;
  /** What the module and the result are validated for. By default `spv1.6`. */
  target?: Environment;
  preserveBindings?: boolean;
  preserveInterface?: boolean;
  preserveSpecConstants?: boolean;
}

export interface LinkOptions {
  /** What the result is validated for. By default `spv1.6`. */
  target?: Environment;
  /** Keeps the exports, so that the result can be linked again. */
  createLibrary?: boolean;
  /** Leaves an import that nothing exports as it is. */
  allowPartialLinkage?: boolean;
  /** Takes modules of different versions of SPIR-V. */
  useHighestVersion?: boolean;
}
