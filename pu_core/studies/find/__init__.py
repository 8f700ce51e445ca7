"""Find the hidden positives in a table.

``answer`` puts together the ``ranking``, the count and the ``drivers``; ``words`` says it. The page
adds PMPU's ``rounds``, the other ``methods`` and ``practice``.
"""

from pu_core.studies.find.answer import Findings, find_positives

__all__ = ["Findings", "find_positives"]
