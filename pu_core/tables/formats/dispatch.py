"""Choose the format that reads a file."""

from importlib import import_module
from typing import Any

from pu_core.plumbing.file_formats import FORMATS, TEXT_FORMATS
from pu_core.tables.formats import files
from pu_core.tables.formats.grid import Choices, Grid


def read_grid(data: bytes, choices: Choices) -> Grid:
    """Unpack and decode a file, and read it by the first format that recognises it."""
    data = files.unpack(data)
    if reader := _reader(data, is_text=False):
        return reader.read(data, choices)
    data, encoding = files.to_utf8(data, choices.get("encoding"))
    grid: Grid = _reader(data, is_text=True).read(data, choices)
    grid.found["encoding"] = encoding
    if encoding == "cp1252" and not choices.get("encoding"):
        grid.notes.append(files.check_windows_1252(data))
    return grid


def _reader(data: bytes, is_text: bool) -> Any:
    names = [name for name in reversed(FORMATS) if (name in TEXT_FORMATS) == is_text]
    modules = (import_module(f"pu_core.tables.formats.{FORMATS[name]}") for name in names)
    return next((module for module in modules if module.recognises(data)), None)
