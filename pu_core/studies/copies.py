"""The former place of ``pu_core.tables.copies``."""

from pu_core.tables.copies import distinct_rows, find_records, mean_by, seen_in_training

__all__ = ["distinct_rows", "find_records", "mean_by", "seen_in_training"]
