"""Builds the lesson: the teaching pages and the two table pictures, as one offline file."""

import html
from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict
from sys import intern
from typing import Any

import mistune
from latex2mathml.converter import convert

from pages.convergence import page as convergence
from pages.convergence.settings import FAILURES, runs_of, typical_run
from pages.intro import page as intro
from pages.kit.teaching import TeachingPage
from pages.margin import page as margin
from pages.one_c_or_two import page as one_c_or_two
from pages.routes import ROUTES
from pu_core.plumbing.progress import Progress
from pu_core.studies.answer import Answer
from pu_core.studies.offline import offline_html, pack, to_json
from pu_core.studies.penalties.compare import compare_penalties
from pu_core.studies.report import report_body
from pu_core.studies.your_margin.compare import default_answer
from pu_core.tables import Task, make_task, read_table

PAGES = {page.PAGE.link.name: page.PAGE for page in (intro, margin, convergence, one_c_or_two)}

# A teaching page's name, some settings, and each part of what it then draws as JSON text.
Preset = tuple[str, Any, dict[str, str]]
# A table page's report, and the JSON of its picture.
FittedPage = tuple[str, Mapping[str, Any]]


def _preset(name: str, settings: Any) -> Preset:
    # Many settings share their points or their draws, and equal texts are then kept once.
    data = PAGES[name].data(settings)
    return name, settings, {key: intern(to_json(data[key])) for key in data}


def presets(progress: Progress = lambda share: None) -> list[Preset]:
    """Compute the teaching pages, which are the same in every file."""
    wanted = [(name, settings) for name, page in PAGES.items() for settings in page.carried]
    # "Watch a typical run" leads to the player, which must have that run.
    for failure in FAILURES.values():
        run = typical_run(failure, runs_of(failure.broken, PAGES["convergence"].link.defaults.seed))
        wanted.append(("margin", PAGES["margin"].without_live(run)))

    carried = []
    for done, (name, settings) in enumerate(dict.fromkeys(wanted)):
        progress(done / len(wanted))
        carried.append(_preset(name, settings))
    return carried


def penalties_answer(task: Task) -> Answer:
    return compare_penalties(task).answer()


# What each table page shows of a task as it opens.
STUDIES: dict[str, Callable[[Task], Answer]] = {
    "penalties": penalties_answer,
    "your_margin": default_answer,
}


def table_pages(answers: Iterable[Answer]) -> dict[str, FittedPage]:
    """Fit every slider position of the answers' pictures, with the cells of their rows."""
    return {
        answer.picture.name: (report_body(answer, True), answer.picture.data(True))
        for answer in map(Answer.whole, answers)
        if answer.picture
    }


def example_pages() -> dict[str, FittedPage]:
    task = make_task(read_table("example:churn"))
    return table_pages(study(task) for study in STUDIES.values())


def build(
    carried: list[Preset], tables: Mapping[str, FittedPage], opening: tuple[str, Any] | None = None
) -> bytes:
    """Return the lesson as HTML. It opens on its first page, or on a page's name and settings."""
    if opening:
        carried = [*carried, _preset(opening[0], PAGES[opening[0]].without_live(opening[1]))]
    # The file too holds each text once, and refers to it by number.
    numbers: dict[str, int] = {}
    pages = {name: {**page.described, "computed": []} for name, page in PAGES.items()}
    for name, settings, texts in carried:
        data = {key: numbers.setdefault(text, len(numbers)) for key, text in texts.items()}
        pages[name]["computed"].append({"settings": asdict(settings), "data": data})
    content = {
        "pages": pages,
        "values": pack(f"[{','.join(numbers)}]".encode()),
        "scenes": {name: scene for name, (_, scene) in tables.items()},
        "opening": opening and [opening[0], asdict(opening[1])],
    }
    bodies = {name: _teaching_body(page) for name, page in PAGES.items()}
    bodies |= {name: body for name, (body, _) in tables.items()}
    page = offline_html("PU Lab", _frame(bodies), content, list(bodies), "lesson/lesson.js")
    return page.encode(errors="replace")


def _frame(bodies: Mapping[str, str]) -> str:
    """Return the navigation, the places that lesson.js fills, and a template for each page."""
    links = "".join(f'<a href="#{name}">{ROUTES[name].label}</a>' for name in bodies)
    onward = [f'<a href="#{name}">Next: {ROUTES[name].title} →</a>' for name in list(bodies)[1:]]
    templates = (
        f'<template id="{name}-page">{body}{link}</template>'
        for (name, body), link in zip(bodies.items(), [*onward, ""], strict=True)
    )
    return (
        f'<nav aria-label="Pages"><b>PU Lab</b>{links}</nav>'
        '<details id="settings" hidden><summary>Settings</summary><div class="picture"></div>'
        f'</details><main></main><div id="notice" role="status"></div>{"".join(templates)}'
    )


class _WithMathML(mistune.HTMLRenderer):
    def inline_math(self, text: str) -> str:
        return convert(text)

    def block_math(self, text: str) -> str:
        return f'<div class="formula">{convert(text, display="block")}</div>'


def _teaching_body(page: TeachingPage) -> str:
    """Return a page's HTML, in the order of `TeachingPage.show`."""
    markdown = mistune.create_markdown(renderer=_WithMathML(), plugins=["math"])
    shown = folded = ""
    for section in page.sections:
        heading, text = html.escape(section.heading), markdown(section.text)
        if section.folded:
            folded += f'<details class="fold"><summary>{heading}</summary>{text}</details>'
        else:
            shown += f"<div><h3>{heading}</h3>{text}</div>"
    return (
        f"<h1>{ROUTES[page.link.name].title}</h1>{markdown(page.lead)}{page.picture.html}"
        f'<div class="sections">{shown}</div>{folded}'
    )
