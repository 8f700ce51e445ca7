"""The last release's source, for benchmarks that measure today's code against it."""

import atexit
import io
import shutil
import subprocess
import tarfile
import tempfile
from functools import cache
from pathlib import Path

from pu_core.plumbing.paths import ROOT

RELEASE = "af412ad"


@cache
def release_folder() -> Path:
    """Unpack the release from git. A Python that is started in this folder runs the release."""
    archive = subprocess.check_output(["git", "archive", RELEASE], cwd=ROOT)
    folder = Path(tempfile.mkdtemp())
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder, filter="data")
    return folder
