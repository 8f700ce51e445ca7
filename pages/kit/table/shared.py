"""The tables that every visitor may open: the served files and the bundled examples."""

from urllib.parse import urlencode

import streamlit as st

from pu_core.tables import EXAMPLES, Table, read_table
from pu_core.tables.examples import PREFIX
from pu_core.tables.served import SERVED, SharedTable


def shared_titles() -> dict[str, str]:
    """Return each table's title by its name in an address, the served files first."""
    served = {name: shared.table.name for name, shared in SERVED.items()}
    return served | {name: one.title for name, one in EXAMPLES.items() if name not in served}


def shared_table(name: str) -> SharedTable:
    return SERVED.get(name) or _example(name)


@st.cache_resource(max_entries=len(EXAMPLES), show_spinner=False)
def _example(name: str) -> SharedTable:
    example = EXAMPLES[name]
    table = read_table(PREFIX + name, example.title)
    choices = {"label": example.label, "positive": example.positive}
    return SharedTable(table, PREFIX + name, choices, example.about)


def opening_path() -> str:
    """Return the address, after the host, at which the app opens: the first served table's."""
    return f"/penalties?{urlencode({'table': next(iter(SERVED))})}" if SERVED else ""


def is_shared(table: Table) -> bool:
    """Whether a table holds the cells of one of these, and so nothing of a visitor's own."""
    namesakes = (name for name, title in shared_titles().items() if title == table.name)
    return any(table.digest == shared_table(name).table.digest for name in namesakes)
