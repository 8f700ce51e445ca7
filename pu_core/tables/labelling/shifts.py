"""The old home of ``in_words``."""

from pu_core.tables.labelling.summary import in_words

__all__ = ["in_words"]
