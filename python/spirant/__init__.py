"""A GLSL compiler and the tools for SPIR-V.

A module is `bytes`, and any buffer may stand for one. Bad input raises `SpirantError`. Each call
releases the interpreter's lock, so threads compile side by side.
"""

from __future__ import annotations

import json
from typing import TYPE_CHECKING

from . import _native
from ._calls import module_bytes, run, run_on_glsl, text_bytes, to_json
from ._errors import Diagnostic, Place, SpirantError, SpirantWarning
from ._options import (
    AssembleOptions,
    CompileOptions,
    DisassembleOptions,
    IncludeRequest,
    LinkOptions,
    OptimizeOptions,
    Source,
    Stage,
    Target,
    ValidateOptions,
)
from ._reflection import EntryPoint, Member, Reflection, SpecializationConstant, Structure, Variable

if TYPE_CHECKING:
    from collections.abc import Iterable

    from typing_extensions import Buffer, Unpack

    from ._options import Path

__version__ = _native.VERSION

# fmt: off
__all__ = [
    "AssembleOptions", "CompileOptions", "Diagnostic", "DisassembleOptions", "EntryPoint",
    "IncludeRequest", "LinkOptions", "Member", "OptimizeOptions", "Place", "Reflection", "Source",
    "SpecializationConstant", "SpirantError", "SpirantWarning", "Stage", "Structure", "Target",
    "ValidateOptions", "Variable", "assemble", "compile", "compile_file", "disassemble", "link",
    "optimize", "preprocess", "reflect", "validate",
]
# fmt: on


def compile(source: str | Buffer, **options: Unpack[CompileOptions]) -> bytes:
    """Compiles GLSL to a validated module. It reads no file unless `include_dirs` is given."""
    return run_on_glsl(_native.compile, source, options)


def compile_file(path: Path, **options: Unpack[CompileOptions]) -> bytes:
    """Like `compile`, for a file. Its includes are found beside it, and in `include_dirs`."""
    options.setdefault("name", _native.source_name(path))
    options["include_dirs"] = options.get("include_dirs") or ()
    with open(path, "rb") as file:
        return run_on_glsl(_native.compile, file.read(), options)


def preprocess(source: str | Buffer, **options: Unpack[CompileOptions]) -> str:
    """The text of a shader after preprocessing."""
    return run_on_glsl(_native.preprocess, source, options)


def assemble(text: str | Buffer, **options: Unpack[AssembleOptions]) -> bytes:
    """The module of an assembly text. It is not validated."""
    return run(_native.assemble, text_bytes(text), to_json(options))


def disassemble(module: Buffer, **options: Unpack[DisassembleOptions]) -> str:
    """The assembly text of a module, which need not be valid."""
    return run(_native.disassemble, module_bytes(module), to_json(options))


def validate(module: Buffer, **options: Unpack[ValidateOptions]) -> None:
    """Raises the first rule that a module breaks."""
    run(_native.validate, module_bytes(module), to_json(options))


def optimize(module: Buffer, **options: Unpack[OptimizeOptions]) -> bytes:
    """Optimizes a valid module, and validates the result."""
    return run(_native.optimize, module_bytes(module), to_json(options))


def link(modules: Iterable[Buffer], **options: Unpack[LinkOptions]) -> bytes:
    """Joins modules into one, resolves their imports, and validates the result."""
    return run(_native.link, [module_bytes(module) for module in modules], to_json(options))


def reflect(module: Buffer) -> Reflection:
    """A module's entry points, descriptors, block layouts, inputs, outputs and constants."""
    report: Reflection = json.loads(run(_native.reflect, module_bytes(module)))
    return report
