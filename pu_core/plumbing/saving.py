"""Write a file whole or not at all."""

import os
import shutil
import signal
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from threading import current_thread, main_thread
from uuid import uuid4

from pu_core.errors import InputError


def save(path: Path, content: bytes) -> None:
    """Replace ``path``. A full disk or an interruption leaves the earlier file as it was."""
    with _naming(path):
        if path.exists() and not path.is_file():  # A pipe or a terminal has nothing to lose.
            path.write_bytes(content)
            return
        target = Path(os.path.realpath(path))
        with _draft_beside(target) as draft:
            with draft.open("xb") as file:
                if target.exists():
                    shutil.copymode(target, draft)
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)


def check_outputs(outputs: Iterable[Path | None], inputs: Iterable[str | Path | None] = ()) -> None:
    """Refuse, before the long work, a file that cannot be written or would replace another."""
    read = [source for source in inputs if source and os.access(source, os.F_OK)]
    written: set[str] = set()
    for path in filter(None, outputs):
        with _naming(path):
            if (target := os.path.realpath(path)) in written:
                raise InputError(f"{path} is named for two outputs. Give each a name of its own.")
            written.add(target)
            if path.exists() and any(map(path.samefile, read)):
                raise InputError(f"{path} is the input file. Give the output another name.")
            if path.is_file() or path.is_dir():
                path.open("ab").close()
            if path.is_file() or not path.exists():
                # Not by tempfile, which on Windows retries for hours where writing is denied.
                with _draft_beside(Path(target)) as draft:
                    draft.touch()


@contextmanager
def _draft_beside(target: Path) -> Iterator[Path]:
    """Yield a new name. No file is left under it, even if the process is told to end."""
    draft = target.with_name(f".pu-lab-{uuid4().hex}.part")
    with ExitStack() as after:
        if current_thread() is main_thread() and signal.getsignal(signal.SIGTERM) == signal.SIG_DFL:
            after.callback(signal.signal, signal.SIGTERM, signal.SIG_DFL)
            signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(128 + number))
        after.callback(draft.unlink, missing_ok=True)
        yield draft


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        remedy = "Give another path."
        # Windows denies a file that another program has open.
        if isinstance(error, PermissionError) and os.access(path, os.W_OK):
            remedy = "Close it if it is open in Excel or elsewhere, or give another path."
        raise InputError(f"Cannot write {path}: {error.strerror}. {remedy}") from None
