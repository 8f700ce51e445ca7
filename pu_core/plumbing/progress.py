"""How long work tells its caller how far it has come."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Progress = Callable[[float], object]  # called with the share of the work that is done

_listener: ContextVar[Callable[[], object]] = ContextVar("listener", default=lambda: None)


def heartbeat() -> None:
    """Mark a point inside a long fit at which whoever waits for it may stop it."""
    _listener.get()()


@contextmanager
def on_heartbeat(listener: Callable[[], object]) -> Iterator[None]:
    """Call ``listener`` at each heartbeat in this thread. It stops the work by raising."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def check_progress(progress: object) -> None:
    if progress is not None and not callable(progress):
        raise TypeError(f"progress must be a function, not {type(progress).__name__}.")
