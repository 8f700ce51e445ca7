"""Build the lesson from the same texts, scripts and numbers as the app's teaching pages."""

import base64
import gzip
import html
import json
import posixpath
import re
from copy import deepcopy
from dataclasses import asdict
from importlib.resources import files
from pathlib import Path
from string import Template
from types import SimpleNamespace
from typing import Any

import mistune
from latex2mathml.converter import convert

from pages.convergence import page as convergence
from pages.convergence.settings import FAILURES, runs_of, typical_run
from pages.intro import page as intro
from pages.kit.drawing import THEME
from pages.kit.routes import ROUTES
from pages.kit.server import assets
from pages.kit.teaching.page import TeachingPage
from pages.margin import page as margin
from pages.one_c_or_two import page as one_c_or_two
from pu_core.plumbing.progress import Progress

# The app's own typeface, for which the pictures' boxes are sized.
_FONTS = Path(str(files("streamlit") / "static" / "static" / "media"))
_STYLES = ("kit/static/picture.css", "kit/static/questions.css")
_IMPORT = re.compile(r'(?<= from ")\.[^"]+\.js(?=";$)', re.MULTILINE)

Presets = tuple[dict[str, list], dict[str, int]]


class _WithMathML(mistune.HTMLRenderer):
    def inline_math(self, text: str) -> str:
        return convert(text)

    def block_math(self, text: str) -> str:
        return f'<div class="formula">{convert(text, display="block")}</div>'


_markdown = mistune.create_markdown(renderer=_WithMathML(), plugins=["math"])


def build(opening: tuple[str, Any] | None, carried: Presets) -> bytes:
    """Return the lesson as HTML. It opens on its first page, or on a page's name and settings."""
    pages = LESSON.pages
    computed, values = deepcopy(carried)
    if opening:
        name, settings = opening
        computed[name].append(_compute(pages[name], pages[name].without_live(settings), values))
    lesson = {
        "pages": {
            name: {**_controls(page), "computed": computed[name]} for name, page in pages.items()
        },
        "opening": opening and [opening[0], asdict(opening[1])],
        "theme": THEME,
    }
    return (
        Template(assets.read("lesson/lesson.html"))
        .substitute(
            font=_data_url("font/woff2", next(_FONTS.glob("SourceSansVF-Upright*")).read_bytes()),
            icon=_data_url("image/svg+xml", (assets.STATIC / "icon.svg").read_bytes()),
            css=assets.read(*_STYLES, *(f"{name}/{name}.css" for name in [*pages, "lesson"])),
            links="".join(
                f'<a href="#{name}">{html.escape(ROUTES[name].label)}</a>' for name in pages
            ),
            templates="".join(
                _template(page, after)
                for page, after in zip(pages.values(), [*list(pages)[1:], None], strict=True)
            ),
            plotly=_data_url(
                "application/gzip", gzip.compress(assets.PLOTLY_JS.read_bytes(), 6, mtime=0)
            ),
            import_map=_json({"imports": _modules()}),
            pictures=_json({name: page.picture.module for name, page in pages.items()}),
            lesson=_json(lesson),
            values=",".join(values),
        )
        .encode()
    )


def presets(progress: Progress = lambda share: None) -> Presets:
    """Return each page's computed settings, and the values that they point to."""
    pages = LESSON.pages
    wanted = [(name, settings) for name, page in pages.items() for settings in page.carried]
    # "Watch a typical run" leads to the player, which must have that run.
    for failure in FAILURES.values():
        run = typical_run(failure, runs_of(failure.broken, pages["convergence"].link.defaults.seed))
        wanted.append(("margin", pages["margin"].without_live(run)))

    computed: dict[str, list] = {name: [] for name in pages}
    values: dict[str, int] = {}
    for done, (name, settings) in enumerate(dict.fromkeys(wanted)):
        progress(done / len(wanted))
        computed[name].append(_compute(pages[name], settings, values))
    return computed, values


PAGES = {page.PAGE.link.name: page.PAGE for page in (intro, margin, convergence, one_c_or_two)}
LESSON = SimpleNamespace(pages=PAGES)


def _compute(page: TeachingPage, settings: Any, values: dict[str, int]) -> dict[str, Any]:
    """Many settings share their points or their draws, so ``values`` holds each only once."""
    data = page.data(settings)
    places = {key: values.setdefault(_json(data[key]), len(values)) for key in data}
    return {"settings": asdict(settings), "data": places}


def _controls(page: TeachingPage) -> dict[str, Any]:
    return {
        **page.described,
        "sidebar": page.sidebar,
        "folded": page.folded,
        "onlyWhen": {name: [other, list(on)] for name, (other, on) in page.only_when.items()},
        "live": page.live,
        "keptByReset": page.kept_by_reset,
        "kept": [name for name in page.link.kept if name in page.live],
    }


def _template(page: TeachingPage, after: str | None) -> str:
    """Return a page's HTML, in the order of `TeachingPage.show`."""
    name, escape = page.link.name, html.escape
    shown = (
        f"<div><h3>{escape(s.heading)}</h3>{_markdown(s.text)}</div>"
        for s in page.sections
        if not s.folded
    )
    folded = (
        f"<details><summary>{escape(s.heading)}</summary>{_markdown(s.text)}</details>"
        for s in page.sections
        if s.folded
    )
    signpost = "".join(_link(*link) for link in page.signposts.items() if link[0] in LESSON.pages)
    onward = _link(after, f"Next: {ROUTES[after].title}") if after else ""
    return (
        f'<template id="{name}-page">{signpost}<h1>{escape(ROUTES[name].title)}</h1>'
        f'{_markdown(page.lead)}{page.picture.html}<div class="sections">{"".join(shown)}</div>'
        f"{''.join(folded)}{onward}</template>"
    )


def _link(name: str, words: str) -> str:
    return f'<a href="#{name}">{html.escape(words)} →</a>'


def _modules() -> dict[str, str]:
    """Return each module as a data address. That has no folder, so imports name whole paths."""

    def embedded(name: str) -> str:
        def whole(relative: re.Match) -> str:
            return posixpath.normpath(f"{name}/../{relative[0]}")

        return _data_url("text/javascript", _IMPORT.sub(whole, assets.read(name)).encode())

    return {name: embedded(name) for name in assets.MODULES}


def _data_url(kind: str, content: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"


def _json(value: object) -> str:
    """Return JSON that cannot end the script it stands in."""
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False).replace("<", "\\u003c")
