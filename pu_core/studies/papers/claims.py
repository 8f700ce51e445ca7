"""A claim, the checks made of it, and the one rule that turns checks into a verdict."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

VERDICTS = ("holds", "partly", "does not hold", "not run")
VERDICT_RULE = (
    "A claim holds if at least 9 in 10 of its checks pass, does not hold if at most 1 in 10 do, "
    "and holds partly in between. Every verdict is about our reading of the paper."
)


class Check(NamedTuple):
    case: str
    value: float
    passed: bool


class Series(NamedTuple):
    name: str
    x: Sequence[float | str]
    y: Sequence[float]


@dataclass(frozen=True)
class Chart:
    """The numbers behind a claim: panels, by title, that share their axes' meaning."""

    x_title: str
    y_title: str
    panels: dict[str, list[Series]]
    kind: Literal["lines", "bars"] = "lines"
    log_x: bool = False
    log_y: bool = False
    one_scale: bool = False


@dataclass(frozen=True)
class Claim:
    """``rule`` says what each check measures and when it passes; ``ours`` sums the checks up."""

    text: str
    where: str
    published: str
    rule: str
    ours: str = "not run"
    checks: list[Check] = field(default_factory=list)
    chart: Chart | None = None

    @property
    def n_passed(self) -> int:
        return sum(bool(check.passed) for check in self.checks)

    @property
    def verdict(self) -> str:
        if not self.checks:
            return "not run"
        if 10 * self.n_passed >= 9 * len(self.checks):
            return "holds"
        return "partly" if 10 * self.n_passed > len(self.checks) else "does not hold"


def tally(claims: Iterable[Claim]) -> dict[str, int]:
    counts = Counter(claim.verdict for claim in claims)
    return {verdict: counts[verdict] for verdict in VERDICTS}


def span(checks: Sequence[Check], wording: str, spec: str = "+.1f") -> str:
    """Return ``wording`` with ``{}`` replaced by the range of the checks' values."""
    if not checks:
        return "not run"
    values = [check.value for check in checks]
    low, high = (format(end, spec).replace("-", "−") for end in (min(values), max(values)))
    return wording.format(low if low == high else f"{low} to {high}")
