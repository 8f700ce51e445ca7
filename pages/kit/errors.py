"""Show bad input as advice."""

from collections.abc import Iterator
from contextlib import contextmanager
from uuid import uuid4

import streamlit as st

from pages.kit.server.workers import WorkerError
from pages.kit.text import literal
from pu_core.errors import InputError


@contextmanager
def showing_input_errors() -> Iterator[None]:
    """End the block at an ``InputError`` and show its message. Every page runs inside one."""
    try:
        yield
    except InputError as error:
        show_error(error)


def show_error(error: InputError) -> None:
    """Show the message, with a way to try again if it was the server that failed."""
    st.error(literal(error))
    if isinstance(error, WorkerError):
        st.button("Try again", key=uuid4().hex)  # Any click runs the page again.


def show_callback_error(error: Exception) -> bool:
    """A control's callback runs before its page, and so outside that block."""
    if not isinstance(error, InputError):
        return False
    st.error(literal(error))
    st.button("Back to the page")
    return True
