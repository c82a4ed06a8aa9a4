"""Between Python's values and those of the native module."""

from __future__ import annotations

import json
import os
import warnings
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, TypeVar

from . import _native
from ._errors import SpirantError, SpirantWarning, read_diagnostics
from ._options import CompileOptions, Include, IncludeRequest, Path, Source

if TYPE_CHECKING:
    from typing_extensions import Buffer

T = TypeVar("T")


def module_bytes(module: Buffer) -> bytes:
    # A copy of what could change, since other threads run during the call.
    return module if isinstance(module, bytes) else memoryview(module).tobytes()


def text_bytes(text: str | Buffer) -> bytes:
    return text.encode("utf-8", "replace") if isinstance(text, str) else module_bytes(text)


def to_json(options: Mapping[str, object]) -> str:
    # Unlike an object in JSON, pairs keep their order.
    ordered = {
        name: list(value.items()) if isinstance(value, Mapping) else value
        for name, value in options.items()
    }
    return _encoder.encode(ordered)


def _plain_number(value: object) -> object:
    """Lets a scalar of NumPy be the value of a macro."""
    if hasattr(value, "item"):
        return value.item()
    raise TypeError(f"an option cannot be a {type(value).__name__}")


_encoder = json.JSONEncoder(allow_nan=False, default=_plain_number)


def run(tool: Callable[..., T], *arguments: object, callback: Callback | None = None) -> T:
    try:
        return tool(*arguments)
    except _native.InputFailure as failure:
        message, diagnostics = failure.args
        cause = callback.cause if callback else None
        raise SpirantError(message, read_diagnostics(diagnostics)) from cause


class Callback:
    """Calls the user's `include`. What that raises becomes an error at the directive."""

    def __init__(self, include: Include) -> None:
        self.include = include
        self.cause: Exception | None = None

    def __call__(
        self, name: str, is_relative: bool, from_: str, depth: int
    ) -> tuple[str, bytes] | str | None:
        try:
            found = self.include(IncludeRequest(name, is_relative, from_, depth))
            if isinstance(found, Source):
                return _native.source_name(found.name), text_bytes(found.text)
            return None if found is None else (name, text_bytes(found))
        except Exception as error:
            self.cause = self.cause or error
            return repr(error)


def run_on_glsl(
    tool: Callable[..., tuple[T, str]], source: str | Buffer, options: CompileOptions
) -> T:
    include = options.pop("include", None)
    callback = None if include is None else Callback(include)

    folders = options.pop("include_dirs", None)
    if isinstance(folders, str | os.PathLike):
        raise TypeError("`include_dirs` takes a list of folders")
    listed: list[Path] | None = None if folders is None else list(folders)

    arguments = (text_bytes(source), to_json(options), callback, listed)
    product, diagnostics = run(tool, *arguments, callback=callback)
    if diagnostics != "[]":
        for diagnostic in read_diagnostics(diagnostics):
            warnings.warn(SpirantWarning(diagnostic), stacklevel=3)
    return product
