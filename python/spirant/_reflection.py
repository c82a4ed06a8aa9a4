"""The report of `spirant reflect --json`. What does not apply is left out, as is an empty list."""

from typing import TypedDict


class EntryPoint(TypedDict, total=False):
    name: str
    mode: str
    """The stage, such as `frag`."""
    workgroup_size: list[int | None]
    """A side that a client can set holds the id of its constant."""
    workgroup_size_is_spec_constant_id: list[bool]
    workgroup_size_default: list[int | None]


class Declaration(TypedDict, total=False):
    """What a variable and a member have in common."""

    name: str
    type: str
    """A type of GLSL, or a key of `types`."""
    array: list[int]
    """The lengths from the innermost, with 0 for one that is not known."""
    array_size_is_literal: list[bool]
    physical_pointer: bool
    offset: int
    location: int
    builtin: str


class Variable(Declaration, total=False):
    used: bool
    used_by: list[str]
    """The entry points that use it."""
    set: int
    binding: int
    descriptor_type: str
    count: int
    instance_name: str
    block_size: int
    component: int
    index: int
    input_attachment_index: int
    format: str
    push_constant: bool
    readonly: bool
    writeonly: bool
    coherent: bool
    volatile: bool
    restrict: bool


class Member(Declaration, total=False):
    size: int
    array_stride: int
    matrix_stride: int
    row_major: bool


class Structure(TypedDict, total=False):
    name: str
    members: list[Member]
    size: int


class SpecializationConstant(TypedDict):
    name: str
    id: int
    type: str
    variable_id: int
    default_value: bool | int | float | None
    """`None` for a float that is not finite."""


class Reflection(TypedDict, total=False):
    entryPoints: list[EntryPoint]
    types: dict[str, Structure]
    """Structures and blocks, under the keys that `type` has for them."""
    inputs: list[Variable]
    outputs: list[Variable]
    builtin_inputs: list[Variable]
    builtin_outputs: list[Variable]
    ubos: list[Variable]
    ssbos: list[Variable]
    push_constants: list[Variable]
    textures: list[Variable]
    separate_images: list[Variable]
    separate_samplers: list[Variable]
    images: list[Variable]
    subpass_inputs: list[Variable]
    acceleration_structures: list[Variable]
    shader_record_buffers: list[Variable]
    tensors: list[Variable]
    counters: list[Variable]
    uniforms: list[Variable]
    specialization_constants: list[SpecializationConstant]
