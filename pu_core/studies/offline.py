"""Builds one HTML file that needs no network: the report, the lesson or a notebook's picture.

The scripts and styles are the app's own, read as data from ``pages/``.
"""

import base64
import gzip
import html
import json
import posixpath
import re
from collections.abc import Mapping, Sequence
from importlib.util import find_spec
from pathlib import Path
from string import Template
from typing import Any

from pu_core.plumbing.paths import ROOT
from pu_core.studies.theme import THEME


def _folder_of(package: str) -> Path:
    """Return where a package is installed, without importing it."""
    spec = find_spec(package)
    assert spec and spec.origin
    return Path(spec.origin).parent


PAGES = ROOT / "pages"
PLOTLY_JS = _folder_of("plotly") / "package_data" / "plotly.min.js"

_START = "kit/static/offline.js"
_IMPORT = re.compile(r'(?<= from ")\.[^"]+\.js(?=";$)', re.MULTILINE)


def offline_html(
    title: str, body: str, content: Mapping[str, Any], folders: Sequence[str], script: str = _START
) -> str:
    """Return a whole page, with every script, style and font inside it.

    ``title`` is plain text, and ``body`` is HTML in which any text of a user's is already escaped.
    ``folders`` are those under ``pages/`` whose pictures it shows; with none, it may show a chart.
    ``script`` has a ``start``, which gets ``content`` (JSON) and the pictures' modules.
    """
    pictures = [f"{name}/{name}.js" for name in folders] or ["kit/static/chart.js"]
    modules: dict[str, str] = {}
    for name in [*pictures, script]:
        _add_module(name, modules)
    # A module's styles stand beside it, and come after those of what it imports.
    styles = [name.removesuffix(".js") + ".css" for name in ["kit/static/picture.js", *modules]]
    # The app's own typeface, for which the pictures are sized.
    font = next(_folder_of("streamlit").glob("static/static/media/SourceSansVF-Upright*"))
    return Template(read("kit/static/offline.html")).substitute(
        title=html.escape(title),
        icon=_data_url("image/svg+xml", read("kit/static/icon.svg").encode()),
        font=_data_url("font/woff2", font.read_bytes()),
        css=read(*(name for name in dict.fromkeys(styles) if (PAGES / name).exists())),
        body=body,
        content=to_json({**content, "theme": THEME, "offline": True}),
        import_map=to_json({"imports": modules}),
        script=script,
        plotly=pack(PLOTLY_JS.read_bytes()),
        pictures=to_json(pictures),
    )


def read(*names: str) -> str:
    """Return the text of some files under ``pages/``, joined."""
    return "\n".join((PAGES / name).read_text(encoding="utf-8") for name in names)


def to_json(value: object) -> str:
    """Return JSON that cannot end the script it stands in."""
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False).replace("<", "\\u003c")


def pack(content: bytes) -> str:
    """Return a compressed data URL, for ``unpack`` in the browser."""
    return _data_url("application/gzip", gzip.compress(content, 6, mtime=0))


def _add_module(name: str, modules: dict[str, str]) -> None:
    """Add a module after those it imports. A data URL has no folder, so paths are made whole."""

    def add_imported(relative: re.Match) -> str:
        imported = posixpath.normpath(f"{name}/../{relative[0]}")
        _add_module(imported, modules)
        return imported

    if name not in modules:
        modules[name] = _data_url("text/javascript", _IMPORT.sub(add_imported, read(name)).encode())


def _data_url(kind: str, content: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"
