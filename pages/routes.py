"""Each page's title and route. Links depend on the routes, so they never change."""

from collections.abc import Callable
from typing import NamedTuple

import streamlit as st


class Route(NamedTuple):
    title: str
    label: str  # in the navigation
    path: str
    group: str  # its menu, or "" to stand apart


LEARN, USE = "Learn the ideas", "Use your data"
# By the name of the page's folder, in the order of the navigation.
ROUTES = {
    "intro": Route("What is PU learning?", "Start here", "intro", LEARN),
    "margin": Route("Why the margin matters", "The margin", "", LEARN),
    "convergence": Route("How fast, and when it fails", "How fast", "convergence", LEARN),
    "one_c_or_two": Route("One C or two", "One C or two", "one-c-or-two", LEARN),
    "penalties": Route("Does weighting the classes help?", "Weight my classes", "penalties", USE),
    "your_margin": Route("Is PMPU any good on this table?", "Try PMPU", "your-margin", USE),
    "find": Route("Find hidden positives", "Find hidden positives", "find", USE),
    "papers": Route("The papers, checked", "The papers", "papers", ""),
}


def page(name: str, show: Callable[[], None] = lambda: None) -> st.Page:
    """Return the page in the folder ``name``. A link to it needs no ``show``."""
    route = ROUTES[name]
    return st.Page(show, title=route.label, url_path=route.path or name, default=not route.path)


def next_page(name: str) -> None:
    """End a page with the way on to the next part of the lesson."""
    st.divider()
    label = f"**Next: {ROUTES[name].title}**"
    st.page_link(page(name), label=label, icon=":material/arrow_forward:")
