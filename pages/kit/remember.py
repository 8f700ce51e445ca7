"""Long work on a visitor's table: done once, with a progress bar, and kept in their session."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

import streamlit as st

from pages.kit.priority import give_way

T = TypeVar("T")

_KEPT = 20


def remembered(
    table: Hashable, key: Hashable, doing: str, work: Callable[[Callable[[float], Any]], T]
) -> T:
    """Return ``work(progress)``, or what it returned before for this ``key``.

    Only the latest few results are kept, and all of them go when ``table`` changes.
    """
    owner, results = st.session_state.get("remembered", (None, {}))
    if owner != table:
        results = {}
        st.session_state["remembered"] = table, results
    if key not in results:
        bar, shown = st.progress(0, doing), 0

        def progress(share: float) -> None:
            nonlocal shown
            give_way()
            if (percent := int(100 * share)) != shown:
                bar.progress(shown := percent, doing)

        try:
            results[key] = work(progress)
        except ValueError:
            bar.empty()
            raise
        bar.empty()
    results[key] = results.pop(key)
    while len(results) > _KEPT:
        del results[next(iter(results))]
    return results[key]
