"""A claim, what is measured to check it, and the one rule that turns checks into a verdict."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import pandas as pd

from pu_core.plumbing.paths import DATA

VERDICT_RULE = (
    "A claim holds if at least 9 in 10 of its checks pass, does not hold if at most 1 in 10 do, "
    "and holds partly in between. A claim of “always” must pass every check, and one clear "
    "counterexample refutes it. Every verdict is about our reading of the paper."
)
_STATED = tomllib.loads((DATA / "papers" / "claims.toml").read_text(encoding="utf-8"))
_SIDES = {"above": "more than", "below": "less than"}


@dataclass(frozen=True)
class Chart:
    """Panels by title. A panel's index is x, and each of its columns is a line or a set of bars."""

    x_title: str
    y_title: str
    panels: dict[str, pd.DataFrame]
    kind: Literal["lines", "bars"] = "lines"
    log_x: bool = False
    log_y: bool = False
    one_scale: bool = False


@dataclass(frozen=True)
class Measure:
    """A value for each case, which should lie on one ``side`` of ``limit``.

    A value that misses by no more than ``doubt`` fails, but is no clear counterexample.
    """

    name: str
    values: pd.Series
    side: Literal["above", "below"]
    limit: float
    unit: str = " points"
    doubt: float = 0.0

    @property
    def lead(self) -> pd.Series:
        over = (self.values.astype(float) - self.limit).round(9)
        return over if self.side == "above" else -over


@dataclass(frozen=True)
class Claim:
    """Each case is one check, which passes if all the measures do."""

    text: str
    where: str
    published: str
    measures: Sequence[Measure] = ()
    chart: Chart | None = None
    note: str = ""
    always: bool = False

    @cached_property
    def passed(self) -> pd.Series:
        return pd.DataFrame([measure.lead > 0 for measure in self.measures], dtype=bool).all()

    @cached_property
    def counterexamples(self) -> list[str]:
        found = (m.values.index[m.lead <= -m.doubt] for m in self.measures if self.always)
        return list(dict.fromkeys(case for cases in found for case in cases))

    @property
    def verdict(self) -> str:
        if self.passed.empty:
            return "not run"
        if self.counterexamples or self.passed.mean() <= 0.1:
            return "does not hold"
        return "holds" if self.passed.mean() >= (1 if self.always else 0.9) else "partly"

    @property
    def ours(self) -> str:
        if self.passed.empty:
            return "not run"
        spans = dict.fromkeys(f"{m.name} {span(m.values)}{m.unit}" for m in self.measures)
        score = f"{self.passed.sum()} of {len(self.passed)} checks pass"
        if self.counterexamples:
            score += f", and “{self.counterexamples[0]}” is a counterexample"
        return "; ".join([*spans, score])

    @property
    def rule(self) -> str:
        needs = [f"{m.name} {_SIDES[m.side]} {span([m.limit], 3)}{m.unit}" for m in self.measures]
        return f"A check needs {', and '.join(needs)}.".replace(" 1 points", " 1 point")


def claim(name: str, *measures: Measure, chart: Chart | None = None, **blanks: object) -> Claim:
    """Return the claim ``name`` of data/papers/claims.toml, with its ``blanks`` filled in."""
    stated = _STATED[name]
    words = {key: text.format(**blanks) for key, text in stated.items() if key != "always"}
    return Claim(**words, measures=measures, chart=chart, always=stated.get("always", False))


def span(values: Sequence[float] | pd.Series, digits: int = 2) -> str:
    """Return the range of ``values`` in words."""
    low, high = (round(end, digits) + 0 for end in (min(values), max(values)))
    ends = [f"{low:g}"] if low == high else [f"{low:.3g}", f"{high:.3g}"]
    return " to ".join(ends).replace("-", "−")
