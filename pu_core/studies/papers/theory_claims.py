"""Checks of Gong et al.'s theorems, and of what they say of them, on the Gaussian toys."""

from collections.abc import Iterator

import pandas as pd

from pu_core.pmpu import gamma
from pu_core.studies.papers.claims import Chart, Claim, Measure, claim
from pu_core.studies.papers.results import Records
from pu_core.studies.papers.theory import ITERATIONS, N_SEEDS

_ANGLE = "Angle from the true direction (°)"
_WIDE_ONLY = (
    "The paper needs τ large enough, and names no value. We check the margins at which its bound, "
    "3γ, is under 1, with γ = 2 / (1 + exp(τ²/2)): at others it promises nothing."
)


def claims(records: Records) -> Iterator[Claim]:
    """Yield every claim, judged on ``records``."""
    yield from _whole_runs(records)
    yield from _single_steps(records)
    yield from map(claim, ["lemma_1", "regression"])


def measured(records: Records, experiment: str, key: str = "y") -> pd.DataFrame:
    """Return an experiment's values, with a column for each τ. It is empty if they are absent."""
    runs = records.get("toys", {}).get("runs", ())
    lines = [line for run in runs if run["experiment"] == experiment for line in run["lines"]]
    return pd.DataFrame({n["tau"]: pd.Series(n[key], n["x"]) for n in lines if key in n})


def _wide(table: pd.DataFrame) -> pd.DataFrame:
    return table.loc[:, 3 * gamma(table.columns.to_numpy()) < 1]


def _whole_runs(records: Records) -> Iterator[Claim]:
    paths = measured(records, "convergence")
    first, fifth, last = (paths.reindex([t]) for t in (0, 5, ITERATIONS))
    plain, chart = paths.columns == 0, _chart(paths, "Iteration", "Error (°)", log_y=True)
    left = _cases(100 * last.loc[:, plain] / first.loc[0, plain])
    stays = Measure("a final error of", left, "above", 90, "% of the first")
    yield claim("no_margin_no_progress", stays, chart=chart)

    vanishes = Measure("a median final error of", _cases(_wide(last)), "below", 1, "°")
    yield claim("geometric", vanishes, chart=chart, wide_only=_WIDE_ONLY)

    faster = _below_narrower("an error after five iterations of", fifth.loc[:, ~plain])
    yield claim("wider_is_faster", faster, chart=chart)

    starts = measured(records, "any_start", "by_seed")
    each_run = {
        f"{case}, seed {seed}": error
        for case, errors in _cases(_wide(starts), "from {}°").items()
        for seed, error in enumerate(errors)
    }
    vanishes = Measure("a final error of", pd.Series(each_run), "below", 1, "°", doubt=9)
    chart = _chart(starts.map(max), "Starting angle (°)", "Worst final error (°)", log_y=True)
    yield claim("any_start", vanishes, chart=chart, n_seeds=N_SEEDS, wide_only=_WIDE_ONLY)

    sizes = measured(records, "sample_size")
    smaller = _below_narrower("a final error of", sizes, "{:,} rows")
    chart = _chart(sizes, "Unlabelled rows", "Final error (°)", log_x=True, log_y=True)
    yield claim("wider_needs_fewer_rows", smaller, chart=chart)


def _single_steps(records: Records) -> Iterator[Claim]:
    raw = measured(records, "theorem_1")
    shrinks = Measure("a factor of", _cases(raw, "from {}°"), "below", 1, "")
    yield claim("theorem_1", shrinks, chart=_chart(raw, _ANGLE, "Error after ÷ before"))

    bound = 3 * gamma(raw.columns.to_numpy())
    used = _wide(100 * raw * measured(records, "proposition_1") / bound)
    within = Measure("an error of", _cases(used, "from {}°"), "below", 100, "% of that bound")
    chart = _chart(used, _ANGLE, "Error after a step (% of the bound)")
    yield claim("proposition_1", within, chart=chart, wide_only=_WIDE_ONLY)

    sides = measured(records, "lemma_2")
    equal = Measure("a gap between the sides of", _cases(sides, "{}° off"), "below", 0.01, "")
    yield claim("lemma_2", equal, chart=_chart(sides, _ANGLE, "Distance between the two sides"))

    epsilon = measured(records, "theorem_2")
    left = _cases(100 * epsilon.tail(1) / epsilon.head(1).to_numpy())
    shrinks = Measure("an ε left of", left, "below", 33, "%", doubt=17)
    chart = _chart(epsilon, "Rows", "ε needed", log_x=True, log_y=True)
    yield claim("theorem_2", shrinks, chart=chart)


def _cases(table: pd.DataFrame, setting: str = "") -> pd.Series:
    return pd.Series(
        {
            f"τ = {tau:g}, {setting.format(x)}".rstrip(", "): y
            for tau, column in table.items()
            for x, y in column.items()
        }
    )


def _below_narrower(name: str, errors: pd.DataFrame, setting: str = "") -> Measure:
    shares = _cases((100 * errors / errors.shift(axis=1)).iloc[:, 1:], setting)
    return Measure(name, shares, "below", 100, "% of the next narrower margin's")


def _chart(table: pd.DataFrame, x: str, y: str, log_x: bool = False, log_y: bool = False) -> Chart:
    panels = {"Gaussian toys": table.rename(columns="τ = {:g}".format)}
    return Chart(x, y, panels, log_x=log_x, log_y=log_y)
