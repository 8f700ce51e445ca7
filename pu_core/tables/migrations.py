"""Migrations that open what earlier releases stored."""

import sys

from pu_core.tables.encoding import encoder, text


def alias_moved_modules() -> None:
    """Let pickle find the encoders under the module names that release c06bee6 wrote."""
    sys.modules |= {"pu_core.tables.encoder": encoder, "pu_core.tables.text": text}
