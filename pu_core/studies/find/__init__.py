"""Find the hidden positives in a table.

``search`` fits the ``ranking``, allowing for ``lag``, and refits it on the user's ``answers``.
Those come in a ``sheet`` or from the page, and ``keys`` finds their rows. ``counting`` estimates
what is left from the ``draws``, and ``conclusion`` sets the threshold. ``words``, ``figures`` and
``output`` present it, and ``findings`` is the public result.
"""

from pu_core.studies.find.findings import Findings, find_positives

__all__ = ["Findings", "find_positives"]
