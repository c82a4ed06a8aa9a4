/** The report of `spirant reflect --json`. What does not apply is left out, as is an empty list. */
export interface Reflection {
  entryPoints?: EntryPoint[];
  /** Structures and blocks, under the keys that `type` has for them. */
  types?: Record<string, Structure>;
  inputs?: Variable[];
  outputs?: Variable[];
  builtin_inputs?: Variable[];
  builtin_outputs?: Variable[];
  ubos?: Variable[];
  ssbos?: Variable[];
  push_constants?: Variable[];
  textures?: Variable[];
  separate_images?: Variable[];
  separate_samplers?: Variable[];
  images?: Variable[];
  subpass_inputs?: Variable[];
  acceleration_structures?: Variable[];
  shader_record_buffers?: Variable[];
  tensors?: Variable[];
  counters?: Variable[];
  uniforms?: Variable[];
  specialization_constants?: SpecializationConstant[];
}

export interface EntryPoint {
  name: string;
  /** The stage, such as `frag`. */
  mode: string;
  /** A side that a client can set holds the id of its constant. */
  workgroup_size?: (number | null)[];
  workgroup_size_is_spec_constant_id?: boolean[];
  workgroup_size_default?: (number | null)[];
}

/** What a variable and a member have in common. */
export interface Declaration {
  name: string;
  /** A type of GLSL, or a key of `types`. */
  type: string;
  /** The lengths from the innermost, with 0 for one that is not known. */
  array?: number[];
  array_size_is_literal?: boolean[];
  physical_pointer?: true;
  offset?: number;
  location?: number;
  builtin?: string;
}

export interface Variable extends Declaration {
  used: boolean;
  /** The entry points that use it. */
  used_by: string[];
  set?: number;
  binding?: number;
  descriptor_type?: string;
  count?: number;
  instance_name?: string;
  block_size?: number;
  component?: number;
  index?: number;
  input_attachment_index?: number;
  format?: string;
  push_constant?: true;
  readonly?: true;
  writeonly?: true;
  coherent?: true;
  volatile?: true;
  restrict?: true;
}

export interface Structure {
  name: string;
  members: Member[];
  size?: number;
}

export interface Member extends Declaration {
  size?: number;
  array_stride?: number;
  matrix_stride?: number;
  row_major?: true;
}

export interface SpecializationConstant {
  name: string;
  id: number;
  type: string;
  variable_id: number;
  /** `null` for a float that is not finite. */
  default_value: number | boolean | null;
}
