"""Which choice to use and what made the difference, in words that hold beside the table."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.stats import norm

from pu_core.sampling import Indices
from pu_core.studies.confusion import Confusion
from pu_core.studies.penalties.choices import Candidate

_STANDARD_ERRORS = norm.isf(0.05 / 12)  # the best of six is picked, and then set against the rest
# With enough rows, any difference is more than chance.
_LEAST_F1, _LEAST_SHARE_OF_COST = 0.01, 0.02


def shown(confusion: Confusion, miss_cost: float | None) -> str:
    """The figure that a choice is judged by, as every table and sentence writes it."""
    if miss_cost is None:
        return f"{confusion.f1:.3f}"
    return f"{confusion.cost(miss_cost):,.3f}".rstrip("0").rstrip(".")


@dataclass(frozen=True, eq=False)
class Judge:
    """Compares choices on the held-out labels ``y``. The rows of a ``record`` count as one."""

    y: np.ndarray
    record: Indices
    miss_cost: float | None

    def merit(self, choice: Candidate) -> float:
        """Higher is better. It is rounded as shown, so that a tie in the table is a tie."""
        value = float(self._shown(choice).replace(",", ""))
        return value if self.miss_cost is None else -value

    def best(self, choices: Sequence[Candidate]) -> Candidate:
        return max(choices, key=self.merit)

    def clearly_ahead(self, leader: Candidate, other: Candidate) -> bool:
        """The lead must matter, exceed the ± of both, and pass a paired test over the records."""
        lead = round(self.merit(leader) - self.merit(other), 3)
        if self.miss_cost is None:
            least = max(_LEAST_F1, *(round(c.deviation("f1") or 0, 3) for c in (leader, other)))
        else:
            least = -_LEAST_SHARE_OF_COST * self.merit(other)
        if lead <= least:
            return False
        by_record = np.bincount(self.record, self._influence(leader) - self._influence(other))
        return lead > _STANDARD_ERRORS * np.linalg.norm(by_record)

    def _influence(self, choice: Candidate) -> np.ndarray:
        """What each row adds to the F1 or the cost, to first order."""
        y, flag = self.y, choice.flag
        if self.miss_cost is not None:
            return np.where(y == 1, self.miss_cost * ~flag, flag)
        return (2 * y * flag - choice.confusion.f1 * (y + flag)) / (y + flag).sum()

    def behind(self, choices: Sequence[Candidate]) -> set[str]:
        """Name those clearly behind the best. None is named unless all that do worse are too."""
        best = self.best(choices)
        level = min(self.merit(c) for c in choices if not self.clearly_ahead(best, c))
        return {choice.name for choice in choices if self.merit(choice) < level}

    def advice(self, best: Candidate) -> str:
        """Say what to use, beside what can be had with no model."""
        blanket = self.best([self._blanket("every row", True), self._blanket("nothing", False)])
        measure = "F1" if self.miss_cost is None else "cost"
        cut = "with its cut-off tuned" if best.tuned else "at its own cut-off"
        ours, theirs = f"{measure} {self._shown(best)}", self._shown(blanket)
        if self.merit(best) <= self.merit(blanket):
            return (
                f"No rule does better than {blanket.rule} ({measure} {theirs}). The nearest is the "
                f"{best.rule} rule {cut} ({ours})."
            )
        gain = "against" if self.clearly_ahead(best, blanket) else "though that is no clear gain on"
        return f"Use the {best.rule} rule {cut}: {ours}, {gain} {theirs} for {blanket.rule}."

    def difference(self, choices: Sequence[Candidate]) -> str:
        """Say whether the rule or the cut-off made it. ``choices`` has the untuned three first."""
        behind = self.behind(choices)
        lifted: list[Candidate] = []
        weak: list[Candidate] = []
        harmed: list[Candidate] = []
        for own, tuned in zip(choices[:3], choices[3:], strict=True):
            if tuned.name in behind:
                (weak if own.name in behind else harmed).append(tuned)
            elif own.name in behind:
                lifted.append(own)
        by_cut = self._clause(lifted, "until the cut-off is tuned")
        by_rule = self._clause(weak, "even with the cut-off tuned")
        harm = self._clause(harmed, "once tuned")
        if by_cut and by_rule:
            said = f"Both the rule and the cut-off made a difference: {by_rule}, and {by_cut}."
        elif by_cut and self.best(choices).tuned:
            said = f"The cut-off made the difference, not the rule: {by_cut}."
        elif by_cut:
            said = f"Its cut-off made the difference: {by_cut}."
        elif by_rule:
            said = f"The rule made the difference: {by_rule}."
        elif harm:
            said = "The rule makes no clear difference."
        else:
            said = "Neither the rule nor the cut-off makes a clear difference on these rows."
        return f"{said} Tuning can do harm: {harm}." if harm else said

    def _blanket(self, what: str, flagged: bool) -> Candidate:
        flag = np.full(len(self.y), flagged)
        return Candidate(f"flagging {what}", False, 0.0, flag, (Confusion.of(self.y, flag),))

    def _shown(self, choice: Candidate) -> str:
        return shown(choice.confusion, self.miss_cost)

    def _clause(self, choices: Sequence[Candidate], when: str) -> str:
        names = [f"{choice.rule} ({self._shown(choice)})" for choice in choices]
        if len(names) > 1:
            return f"{', '.join(names[:-1])} and {names[-1]} are clearly behind {when}"
        return f"{names[0]} is clearly behind {when}" if names else ""
