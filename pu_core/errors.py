"""The one error that people are meant to read, and the estimators' warnings."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar


class InputError(ValueError):
    """Input that cannot be used. The message is one line naming the cause and the remedy."""


class SwappedLabelsWarning(UserWarning):
    """The value taken to mark known positives is on most of the rows."""


class CollapseWarning(UserWarning):
    """Retraining ended by flagging almost nothing."""


class NoSpreadWarning(UserWarning):
    """The density rule is undefined, and the count ratio stands in."""


_collected: ContextVar[list[Warning] | None] = ContextVar("collected", default=None)


def warn(category: type[Warning], message: str, stacklevel: int = 2) -> None:
    """Warn as ``warnings.warn`` would from the caller, unless this thread is collecting."""
    if (collected := _collected.get()) is None:
        warnings.warn(message, category, stacklevel=stacklevel + 1)
    else:
        collected.append(category(message))


@contextmanager
def collecting_warnings() -> Iterator[list[Warning]]:
    """Yield a list that takes our estimators' warnings in this thread, and in no other.

    ``warnings.catch_warnings`` changes the whole process, and the app's visitors are threads.
    """
    collected: list[Warning] = []
    token = _collected.set(collected)
    try:
        yield collected
    finally:
        _collected.reset(token)
