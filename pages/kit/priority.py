"""Teaching pages go first: long work on a table pauses while one of them is being drawn."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

# Seconds a step, so that a class that never rests slows the work but cannot stop it.
LONGEST_PAUSE = 1.0

_drawing = 0
_changed = threading.Condition()


@contextmanager
def right_of_way() -> Iterator[None]:
    """Mark a teaching page as being drawn."""
    global _drawing
    with _changed:
        _drawing += 1
    try:
        yield
    finally:
        with _changed:
            _drawing -= 1
            _changed.notify_all()


def give_way() -> bool:
    """Wait for the teaching pages, and say whether they have all finished."""
    with _changed:
        return _changed.wait_for(lambda: not _drawing, LONGEST_PAUSE)
