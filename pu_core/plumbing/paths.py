"""Where the app's files are, in a checkout and in an install."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]
# An install carries the repository root as pu_core/_app.
ROOT = _PACKAGE / "_app" if (_PACKAGE / "_app").is_dir() else _PACKAGE.parent
DATA = ROOT / "data"
