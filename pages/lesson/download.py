"""The button under each teaching page that downloads the lesson."""

import streamlit as st

from pages.kit.server.pool import in_worker
from pages.kit.table.picker import task_of
from pages.kit.table.results import cached_in_worker
from pages.kit.table.state import workspace
from pages.kit.text import literal
from pages.lesson import export
from pu_core.studies.answer import Answer
from pu_core.tables.served import SERVED

# These are the same for every visitor.
_presets = st.cache_resource(show_spinner=False)(lambda: in_worker(export.presets))
_example_pages = st.cache_resource(show_spinner=False)(lambda: in_worker(export.example_pages))


def show_download(name: str) -> None:
    """Offer the lesson as a file that opens on the teaching page ``name``, as it is now set."""
    opening, answers = (name, export.PAGES[name].link.visit.settings), _chosen_answers()

    def build() -> bytes:
        tables = in_worker(export.table_pages, answers) if answers else _example_pages()
        return in_worker(export.build, _presets(), tables, opening)

    with st.container(horizontal=True, vertical_alignment="center"):
        st.download_button(
            "Download the lesson",
            build,
            "lesson.html",
            "text/html",
            on_click="ignore",
            icon=":material/download:",
        )
        st.caption(
            "The teaching pages and the two pictures of a table, in one file that needs no network "
            "and no Python. It opens on this picture, and may take a minute to make."
        )


def _chosen_answers() -> list[Answer]:
    """Return the table pages as the visitor left them, if they choose to hand that table out."""
    space = workspace()
    file = space.file if space.task else None
    if space.shown is None and SERVED:
        file = space.open_shared(next(iter(SERVED)))
    if not file or not st.checkbox(
        f"Put {literal(file.title)} in the lesson, in place of the example. Anyone who gets the "
        "file can then read its rows.",
        key=f"lesson.table.{file.key}",
    ):
        return []
    task = space.task or task_of(file)
    return [
        space.answers.get(name) or cached_in_worker("Fitting your table…", study, task)
        for name, study in export.STUDIES.items()
    ]
