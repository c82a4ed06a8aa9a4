"""The keyword arguments of each call."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from os import PathLike
from typing import Literal, NamedTuple, TypeAlias, TypedDict

# fmt: off
Stage: TypeAlias = Literal[
    "vert", "tesc", "tese", "geom", "frag", "comp", "task", "mesh",
    "rgen", "rint", "rahit", "rchit", "rmiss", "rcall",
]
Target: TypeAlias = Literal[
    "vulkan1.0", "vulkan1.1", "vulkan1.2", "vulkan1.3", "vulkan1.4", "opengl", "webgpu",
]
ResourceKind: TypeAlias = Literal[
    "sampler", "texture", "combined", "image", "uniform", "buffer", "acceleration",
]
# fmt: on
Names: TypeAlias = Literal["all", "interface", "none"]
Path: TypeAlias = str | PathLike[str]


class IncludeRequest(NamedTuple):
    """An `#include` directive."""

    name: str
    """What stands between the quotes or the angle brackets."""
    is_relative: bool
    """Whether it has quotes."""
    from_: str
    """The name of the source that holds the directive."""
    depth: int
    """1 for a directive of the main file."""


class Source(NamedTuple):
    """A source under another name than the directive's. Sources of one name count as one file."""

    name: str
    text: str | bytes


Include: TypeAlias = Callable[[IncludeRequest], str | bytes | Source | None]


class CompileOptions(TypedDict, total=False):
    """The keyword arguments of `compile`, `compile_file` and `preprocess`."""

    name: str
    """What messages call the source. One such as `sky.frag` also gives the stage."""
    stage: Stage | None
    """By default that of `#pragma shader_stage`, or of the name."""
    target: Target
    """By default `vulkan1.0`."""
    spirv_version: Literal["1.0", "1.1", "1.2", "1.3", "1.4", "1.5", "1.6"] | None
    """By default the latest that the target takes."""
    glsl_version: str | None
    """Overrides `#version`, as `450` or `310es` do."""
    defines: Mapping[str, str | int | float | bool]
    """Macros. A boolean is 1 or 0."""
    include: Include | None
    """Gives an included file, or `None` to leave it to `include_dirs`."""
    include_dirs: Iterable[Path] | None
    """Lets `#include` read files: beside the one that holds it, and then in these folders."""
    optimize: Literal["none", "performance", "size"]
    debug: Literal["none", "lines", "variables", "variables-and-source"]
    """As `-g`, `-gV` and `-gVS`."""
    names: Names | None
    """By default all, unless the module is optimized without debug information."""
    entry_point: str
    """The entry point's name in the module. By default `main`."""
    library: bool
    """Exports what the source defines and imports what it only declares, for `link`."""
    auto_bindings: bool
    """Gives a binding to each resource that has none."""
    auto_locations: bool
    """Gives a location to each input and output that has none."""
    binding_bases: Mapping[ResourceKind, int]
    """What is added to the bindings of each kind of resource."""
    preserve_bindings: bool
    """Keeps unused resources when optimizing."""
    combine_samplers: bool
    """Removes samplers, and makes each texture a combined one."""
    hlsl_offsets: bool
    """Packs vectors in blocks as HLSL does."""
    relaxed_rules: bool
    """Lets shaders for OpenGL compile for Vulkan, by `GL_EXT_vulkan_glsl_relaxed`."""
    for_reflection: bool
    """For `webgpu`, leaves blocks as the source has them. The module is only for `reflect`."""
    invert_y: bool
    """Negates `gl_Position.y`."""
    nan_clamp: bool
    """Makes `min`, `max` and `clamp` prefer numbers to NaN."""
    limits: Mapping[str, int]
    """Resource limits, such as `MaxDrawBuffers`."""
    lint: bool
    """Also gives the warnings of `spirant check`."""
    ignore_warnings: bool
    deny_warnings: bool
    """Makes warnings errors."""


class AssembleOptions(TypedDict, total=False):
    """The keyword arguments of `assemble`."""

    name: str
    """What messages call the text."""
    target: str | None
    """Gives the version of SPIR-V. By default that of a `; Version:` comment, or the latest."""
    preserve_numeric_ids: bool
    """Lets `%12` be the id 12."""


class DisassembleOptions(TypedDict, total=False):
    """The keyword arguments of `disassemble`."""

    raw_ids: bool
    """Prints ids as numbers."""
    no_header: bool
    no_indent: bool
    nested_indent: bool
    """Indents blocks by their depth in control flow."""
    comments: bool
    """Adds headings, and notes decorations beside their targets."""
    offsets: bool
    """Notes the byte offset of each instruction."""


class ValidateOptions(TypedDict, total=False):
    """The keyword arguments of `validate`. Each switch allows an optional feature of a device."""

    target: str
    """An environment such as `vulkan1.3` or `opencl2.0`. By default `spv1.6`."""
    relax_block_layout: bool
    uniform_buffer_standard_layout: bool
    scalar_block_layout: bool
    workgroup_scalar_block_layout: bool
    allow_local_size_id: bool


class OptimizeOptions(TypedDict, total=False):
    """The keyword arguments of `optimize`."""

    level: Literal["performance", "size"] | None
    """By default `performance`, unless there are `passes`."""
    passes: Sequence[str] | None
    """Flags of `spirant opt`, such as `--merge-blocks`. They run in order, before any level."""
    names: Names
    """By default `all`."""
    target: str
    """What the module and the result are validated for. By default `spv1.6`."""
    preserve_bindings: bool
    preserve_interface: bool
    preserve_spec_constants: bool


class LinkOptions(TypedDict, total=False):
    """The keyword arguments of `link`."""

    target: str
    """What the result is validated for. By default `spv1.6`."""
    create_library: bool
    """Keeps the exports, so that the result can be linked again."""
    allow_partial_linkage: bool
    """Leaves an import that nothing exports as it is."""
    use_highest_version: bool
    """Takes modules of different versions of SPIR-V."""
