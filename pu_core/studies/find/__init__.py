"""Find the hidden positives in a table.

``search`` does the slow part once: the ``ranking``, its ``drivers`` and the count that rests on an
assumption. ``counting`` brings in the checks from a ``sheet``, ``answer`` joins the two, and
``words`` says it. The page adds PMPU's ``rounds``, the other ``methods`` and ``practice``.
"""

from pu_core.studies.find.answer import Findings, find_positives

__all__ = ["Findings", "find_positives"]
