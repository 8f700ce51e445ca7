"""What every command needs of the terminal: any encoding, and progress on standard error."""

import codecs
import errno
import io
import os
import re
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from pu_core.errors import InputError
from pu_core.plumbing.progress import Progress, on_heartbeat

# Seconds before the first line and between lines: a terminal redraws one, a log keeps them all.
_ON_A_TERMINAL, _IN_A_LOG = 0.5, 10.0

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_SPELLED = {"−": "-", "τ": "tau", "→": "->", "≥": ">=", "≤": "<=", "“": '"', "”": '"', "±": "+-"}


def allow_any_encoding() -> None:
    """Spell out a sign that the output's encoding lacks, as Windows' does when redirected."""

    def spell(error: UnicodeError) -> tuple[str, int]:
        assert isinstance(error, UnicodeEncodeError)
        sign = error.object[error.start]
        return _SPELLED.get(sign, ascii(sign)[1:-1]), error.start + 1

    codecs.register_error("pu-lab", spell)
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="pu-lab")


def printable(text: object) -> str:
    """Return text in which a file's control characters, such as escape codes, are spelled out."""
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], str(text))


@contextmanager
def printing() -> Iterator[None]:
    """Raise `BrokenPipeError` if nobody reads the output, and `InputError` if it has no room."""
    try:
        try:
            yield
        finally:
            print(end="", flush=True)
    except OSError as error:
        # Windows calls a closed pipe an invalid argument.
        unread = error.errno == errno.EPIPE or (os.name == "nt" and error.errno == errno.EINVAL)
        if not unread and error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        with suppress(OSError):  # Python would otherwise try once more as it ends, and complain.
            sys.stdout.close()
        if unread:
            raise BrokenPipeError from None
        raise InputError(f"Cannot print: {error.strerror}. Send the output elsewhere.") from None


@contextmanager
def showing_progress(doing: str) -> Iterator[Progress]:
    """Yield a progress callback. Quick work prints nothing."""
    live = sys.stderr.isatty()
    start = shown = time.monotonic()
    done, line = 0.0, ""

    def progress(share: float) -> None:
        nonlocal done, shown, line
        done, now = share, time.monotonic()
        if now - shown >= (_ON_A_TERMINAL if live else _IN_A_LOG):
            shown, line = now, f"{doing}: {share:.0%}, {now - start:.0f} s"
            print(line, end="\r" if live else "\n", file=sys.stderr, flush=True)

    try:
        with on_heartbeat(lambda: progress(done)):
            yield progress
    finally:
        if live and line:
            print(" " * len(line), end="\r", file=sys.stderr, flush=True)
