"""Find the hidden positives in a table.

``search`` fits the ``ranking``, allowing for ``lag``, and refits it on the user's ``answers``.
Those come in a ``sheet`` or from the page. ``conclusion`` counts what is left and sets the
threshold, and ``findings`` presents that in ``words``.
"""

from pu_core.studies.find.findings import Findings, find_positives

__all__ = ["Findings", "find_positives"]
