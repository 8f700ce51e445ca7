"""A page that works on a table, described once. The kit draws all that such pages share."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, Generic

import streamlit as st

from pages.kit.errors import showing_input_errors
from pages.kit.links import S
from pages.kit.picture import Picture
from pages.kit.server import assets
from pages.kit.table import render
from pages.kit.table.address import TableLink
from pages.kit.table.columns import show_columns
from pages.kit.table.picker import choose_file, choose_task
from pages.kit.table.results import do_next
from pages.kit.table.state import workspace
from pages.kit.table.warnings import COLUMNS, open_columns, show_failure, show_warnings
from pages.kit.text import literal
from pages.routes import ROUTES
from pu_core.errors import InputError
from pu_core.studies.answer import Answer
from pu_core.tables import Task
from pu_core.tables.messages import count
from pu_core.tables.task import NewRows

TAKE_AWAY = "Take it away"

_END_OF_RUN = f"""
    const [{{ endRun }}] = {assets.importing("kit/table/browser_tab.js")};
    export default ({{ data, setStateValue }}) => endRun(data, (job) => setStateValue("due", job));
"""


@dataclass(frozen=True, kw_only=True)
class View:
    """What a page shows of one task at its settings."""

    answer: Answer
    # The JSON for the page's picture, as far as it has been fitted.
    scene: Mapping[str, Any] | None = None
    # Draws what stands between the picture and the tabs.
    main: Callable[[], object] = lambda: None
    # Each is drawn only while it is open. The kit adds `COLUMNS` and, unless given, `TAKE_AWAY`.
    tabs: Mapping[str, Callable[[], object]] = field(default_factory=dict)
    # Returns the answer with new rows scored, on a page that can score them.
    score: Callable[[NewRows], Answer] | None = None


@dataclass(frozen=True, kw_only=True)
class TablePage(Generic[S]):
    """The page in the folder ``link.name``."""

    link: TableLink[S]
    about: str  # Markdown, behind the question mark beside the title
    example: str  # the table that it opens on
    # Whether the rows that are not positive are unlabelled, rather than negative.
    is_positive_unlabelled: bool
    # The steps from a task to what is shown, each through `results`. Whatever this draws, such as
    # a progress bar, stands above the answer. It may also draw into the sidebar.
    view: Callable[[Task, S], View]
    picture: Picture | None = None
    # Hears, before the next run, whatever the picture sends besides its settings.
    on_message: Callable[[Mapping[str, Any]], object] = lambda message: None
    sidebar: Sequence[str] = ()  # the settings whose widgets the kit draws there

    def show(self) -> None:
        st.title(ROUTES[self.link.name].title, anchor=False, help=self.about)
        workspace().later.clear()
        # Notices come and go in here, so that what follows keeps its place and is not drawn again.
        with st.container(gap="xsmall"):
            file = choose_file(self.link, self.example)
            if file is None:
                return
            task = choose_task(file, self.is_positive_unlabelled)
            view = task and self._view(task)
        progress = self._show_view(task, view) if task and view else self._show_failure(task)
        self._end_run(self.link.address(file), progress)

    def _view(self, task: Task) -> View | None:
        with st.sidebar:
            for name in self.sidebar:
                self.link.widget(name)
        try:
            return self.view(task, self.link.visit.settings)
        except InputError as error:
            show_failure(error)
            return None

    def _show_failure(self, task: Task | None) -> Any:
        if table := workspace().file.table:
            show_warnings(task.notes if task else table.notes)
            st.caption("The first rows, as written")
            st.dataframe(table.head(5), hide_index=True)
            title = "The columns, and how the file was read"
            with (expander := st.expander(title, key="failure.columns", on_change="rerun")):
                if expander.open:
                    self._show_columns(task)
        return st.container()

    def _show_view(self, task: Task, view: View) -> Any:
        """Draw the view, and return the place for the progress bar of later work."""
        with st.container(gap="xsmall", key="answer"):
            with st.container(horizontal=True, vertical_alignment="center", key="description"):
                size = f"{task.table.title}: {count(task.table.n_rows, 'row')}."
                st.container().caption(literal(f"{size} {task.description}"))
                st.button(COLUMNS, icon=":material/view_column:", on_click=open_columns)
            answer = workspace().answers[self.link.name] = view.answer
            st.markdown(f"**{literal(answer.headline)}** {literal(answer.support)}")
            show_warnings(answer.warnings)
        if self.picture and view.scene is not None:
            visit = self.link.visit
            # The picture gives up what the user is doing in it only when this changes.
            revision = f"{workspace().file.key} {visit.revision} {view.scene.get('revision')}"
            ours = {"settings": asdict(visit.settings), "revision": revision}
            self.picture.show({**view.scene, **ours}, self._hear)
        progress = st.container()
        view.main()
        self._show_tabs(task, view)
        return progress

    def _hear(self, message: Mapping[str, Any]) -> None:
        self.link.change({name: message[name] for name in message.keys() & self.link.controls})
        self.on_message(message)

    def _show_tabs(self, task: Task, view: View) -> None:
        tabs = {title: show for title, show in view.tabs.items() if title != TAKE_AWAY}
        tabs[COLUMNS] = lambda: self._show_columns(task)
        tabs[TAKE_AWAY] = view.tabs.get(TAKE_AWAY) or (
            lambda: render.take_away(task, view.answer, view.score)
        )
        places = st.tabs(list(tabs), key=f"{self.link.name}.tab", on_change="rerun")
        for place, show in zip(places, tabs.values(), strict=True):
            if place.open:
                with place, showing_input_errors():
                    show()

    def _show_columns(self, task: Task | None) -> None:
        show_columns(task, "unlabelled" if self.is_positive_unlabelled else "negative")

    def _end_run(self, query: str, progress: Any) -> None:
        """Write the address, and do the work that was left for later once the browser asks.

        It asks with a new run. This one must end without that work, even in a parallel fragment,
        since only the end of a run clears away what was on the page before.
        """
        pending = next(iter(workspace().later), None)
        is_due = pending is not None and st.session_state.get("end", {}).get("due") == pending
        st.components.v2.component("pu_lab_end_of_run", js=_END_OF_RUN)(
            key="end",
            data={"query": query, "pending": None if is_due else pending},
            on_due_change=lambda: None,
        )
        if is_due:
            with progress:
                do_next()
            st.rerun()
