"""Results on a visitor's table, worked out once.

A result is named by the function that made it and by its inputs, which also decide who may see it:
what is made only of shared tables and settings serves every visitor, and all else stays in the
session. So ``work`` is a plain function that is given all that it uses, and a result never changes.
"""

import hashlib
import inspect
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

import numpy as np
import pandas as pd
import streamlit as st

from pages.kit.server.jobs import computed, computed_once
from pages.kit.table.shared import is_shared
from pages.kit.table.state import Identity, workspace
from pu_core.tables import Table, Task
from pu_core.tables.task import NewRows

T = TypeVar("T")

_KEPT, _KEPT_FOR_ALL = 4, 100  # results of one function in a session, and of all for everyone


def cached_in_worker(doing: str, work: Callable[..., T], *inputs: Any, can_wait: bool = False) -> T:
    """Return ``work(*inputs)``, which is slow: `in_worker` does it, behind a progress bar.

    If ``work`` has an argument named ``progress``, it is given one. Work that only adds to an
    answer already shown ``can_wait`` for other visitors' answers.
    """
    identity = _identify((work, *inputs))
    if identity in _results_of(work):
        st.empty()  # in the bar's place, so that what follows is not drawn afresh
    compute = partial(computed_once, identity.key) if identity.is_public else computed
    return _kept(work, identity, lambda: compute(doing, work, *inputs, can_wait=can_wait))


def cached_later(doing: str, work: Callable[..., T], *inputs: Any) -> T | None:
    """Return ``work(*inputs)``, which adds to an answer, or None until it has been worked out.

    That happens once the page has been drawn without it, and the page then runs again.
    """
    identity = _identify((work, *inputs))
    if identity not in _results_of(work):
        job = partial(cached_in_worker, doing, work, *inputs, can_wait=True)
        workspace().later[identity.key] = job
    return _results_of(work).get(identity)


def do_next() -> None:
    """Do the first piece of work that `cached_later` has put off."""
    next(iter(workspace().later.values()))()


def cached(work: Callable[..., T], *inputs: Any) -> T:
    """Return ``work(*inputs)``, which is quick. It can then be an input to other work."""
    identity = _identify((work, *inputs))
    if identity.is_public:
        return _kept(work, identity, lambda: _for_everyone(identity.key, lambda: work(*inputs)))
    return _kept(work, identity, lambda: work(*inputs))


@st.cache_resource(max_entries=_KEPT_FOR_ALL, show_spinner=False)
def _for_everyone(key: str, _work: Callable[[], T]) -> T:
    return _work()


def _results_of(work: Callable[..., Any]) -> dict[Identity, Any]:
    return workspace().results.setdefault(work, {})


def _kept(work: Callable[..., T], identity: Identity, compute: Callable[[], T]) -> T:
    results = _results_of(work)
    result = results[identity] = results.pop(identity) if identity in results else compute()
    for old in list(results)[:-_KEPT]:
        results.pop(old, None)
    return result


def _identify(value: Any) -> Identity:
    """Whatever is not known to be a setting or a shared table is the visitor's own."""
    if isinstance(value, str | int | float | np.number | None):
        return Identity(repr(value), True)
    if inspect.isfunction(value) and "<" not in value.__qualname__:
        return Identity(f"{value.__module__}.{value.__qualname__}", True)
    for results in workspace().results.values():
        for identity, result in results.items():
            if result is value and not isinstance(value, Table | Task):
                return identity
    if isinstance(value, tuple | list | dict):
        parts = [*map(_identify, value.items() if isinstance(value, dict) else value)]
        return Identity(_digest([p.key for p in parts]), all(p.is_public for p in parts))
    if isinstance(value, Table):
        key = _digest([value.name, value.digest, value.python_source(), value.found])
        return Identity(key, is_shared(value))
    if isinstance(value, Task):
        return _identify((value.fingerprint, value.table, value.positives, value.training))
    if isinstance(value, NewRows):
        return _identify(value.table)
    if isinstance(value, np.ndarray | pd.DataFrame):
        hashes = pd.util.hash_pandas_object(pd.DataFrame(value), index=False)
        return Identity(_digest([value.shape, hashes.to_numpy().tobytes()]), not value.size)
    raise TypeError(f"A {type(value).__name__} must come from `cached_in_worker` or `cached`.")


def _digest(parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()
