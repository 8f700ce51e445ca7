"""Run long work in a worker behind a progress bar, for one visitor or once for all."""

import threading
import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from types import SimpleNamespace
from typing import Any, TypeVar

import streamlit as st

from pages.kit.server.pool import Watch, in_worker

T = TypeVar("T")

_MAX_SHARED_JOBS = 60
_REDRAW_SECONDS = 0.25  # Streamlit can stop a run only when it draws.


@st.cache_resource(max_entries=_MAX_SHARED_JOBS, show_spinner=False)
def _shared_job(key: str) -> SimpleNamespace:
    """``state`` is as a `Watch` last heard it, and ``results`` is empty until the job is done."""
    return SimpleNamespace(lock=threading.Lock(), state=(0.0, 0), results=[])


def computed(doing: str, work: Callable[..., T], *inputs: Any, can_wait: bool = False) -> T:
    """Return `in_worker` of the work, with a progress bar that is labelled ``doing``."""
    with progress_bar(doing) as watch:
        return in_worker(work, *inputs, watch=watch, can_wait=can_wait)


def computed_once(
    key: Hashable, doing: str, work: Callable[..., T], *inputs: Any, can_wait: bool = False
) -> T:
    """Return `computed` of work that is the same for everyone, and keep it under ``key``.

    One visitor has it done while the others watch. If that one leaves, the next takes over.
    """
    job = _shared_job(repr(key))
    if job.results:
        st.empty()  # in the bar's place, so that what follows is not drawn afresh
        return job.results[0]

    def tell_all(done: float, ahead: int) -> None:
        job.state = done, ahead
        watch(done, ahead)

    with progress_bar(doing) as watch:
        while not job.lock.acquire(timeout=_REDRAW_SECONDS):
            watch(*job.state)
        try:
            if not job.results:
                job.results.append(in_worker(work, *inputs, watch=tell_all, can_wait=can_wait))
        finally:
            job.lock.release()
    return job.results[0]


@contextmanager
def progress_bar(doing: str) -> Iterator[Watch]:
    """Show a bar for the length of the block, and yield what moves it."""
    bar, drawn = st.progress(0, doing), time.monotonic()

    def watch(done: float, ahead: int) -> None:
        nonlocal drawn
        if time.monotonic() - drawn >= _REDRAW_SECONDS:
            busy = f"The server is busy. Jobs ahead of yours: {ahead}"
            bar.progress(done, busy if ahead else doing)
            drawn = time.monotonic()

    try:
        yield watch
    except ValueError:
        bar.empty()
        raise
    bar.empty()
