"""Errors and warnings, which hold their diagnostics as data."""

import json
from typing import Literal, NamedTuple


class Place(NamedTuple):
    """A place in a source. Lines and columns start at 1, and columns count bytes of UTF-8."""

    file: str
    line: int
    column: int
    length: int
    label: str


class Diagnostic(NamedTuple):
    """An error or a warning, as `spirant compile --diagnostics=json` prints it."""

    severity: Literal["error", "warning"]
    code: str
    """The kind of mistake, such as `undeclared-name`."""
    message: str
    place: Place | None
    related: tuple[Place, ...]
    """The macros that led to the fault, and earlier declarations."""
    included_from: tuple[tuple[str, int], ...]
    """The file and the line of each `#include` that led to the place, the innermost first."""
    notes: tuple[str, ...]
    help: str | None


class SpirantError(Exception):
    """A shader or a module is at fault. Its text shows every diagnostic to a person."""

    __module__ = "spirant"

    def __init__(self, message: str, diagnostics: list[Diagnostic]) -> None:
        # Both are arguments, so that the error can be pickled from a worker process.
        super().__init__(message, diagnostics)
        self.diagnostics = diagnostics
        """The errors, with any warnings among them."""

    def __str__(self) -> str:
        return str(self.args[0])


class SpirantWarning(UserWarning):
    """A warning about a shader that compiles. The module `warnings` issues it."""

    __module__ = "spirant"

    def __init__(self, diagnostic: Diagnostic) -> None:
        super().__init__(diagnostic)
        self.diagnostic = diagnostic

    def __str__(self) -> str:
        place = self.diagnostic.place
        start = f"{place.file}:{place.line}: " if place else ""
        text = start + self.diagnostic.message
        # A name or a message may hold characters that would control a terminal.
        return text if text.isprintable() else repr(text)[1:-1]


def read_diagnostics(text: str) -> list[Diagnostic]:
    return [
        Diagnostic(
            severity=item["severity"],
            code=item["code"],
            message=item["message"],
            place=item["place"] and Place(**item["place"]),
            related=tuple(Place(**place) for place in item["related"]),
            included_from=tuple((step["file"], step["line"]) for step in item["included_from"]),
            notes=tuple(item["notes"]),
            help=item["help"],
        )
        for item in json.loads(text)
    ]
