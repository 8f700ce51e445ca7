"""A review that learns: what it finds, what it promises, and its range for what is left."""

import time
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any
from unittest.mock import patch

import numpy as np
import pandas as pd
from scipy.stats import rankdata
from sklearn.cluster import KMeans
from sklearn.linear_model import LogisticRegression

from benchmarks.data import OTHERS, PUBLIC_DATA, TUNED_ON
from benchmarks.find import FIRST_SEED, Row, generated, load
from pu_core.studies.find.answers import REVIEW, latest, make_answers
from pu_core.studies.find.conclusion import REVIEWS, Conclusion, conclude
from pu_core.studies.find.findings import Findings, search_with_sheets
from pu_core.studies.find.ranking import Features
from pu_core.studies.find.search import Search, learn
from pu_core.tables import Task

TABLES = [*(TUNED_ON[i] for i in (0, 1, 3, 4, 5)), OTHERS[1]]
NEGATIVES, KNOWN, HIDDEN = 4_000, 40, 300
UNSEEN = 100  # rows made positive at random, in the lowest quarter of the first ranking
SEEDS, DRAWS, LISTS = 3, 2, 12
# How many lists are reviewed first, and then how many rows are drawn or reviewed at each step.
ORDERS = {
    "draw then review": (0, [("draw", 100), ("review", 100), ("review", 100)]),
    "review then draw": (8, [("draw", 100)]),
    "mixed": (2, [("draw", 50), ("review", 100), ("draw", 50), ("review", 50)]),
}


@dataclass(frozen=True)
class Reviewer:
    """Answers rows from the truth."""

    first: Search
    truth: np.ndarray

    def step(self, findings: Conclusion, kind: str, n: int, seed: int = 0) -> Conclusion:
        top = findings.search.order[findings.count.unchecked][:n]  # Reasons would be slow.
        rows = make_answers(top, round=REVIEW) if kind == "review" else findings.draw(n, seed)
        given = rows.assign(answer=1.0 * self.truth[rows.row], time=findings.count.time)
        checks = latest(findings.count.lines, given)
        return conclude(learn(self.first, checks, lambda done: None), checks)

    def mark(self, findings: Conclusion) -> dict[str, Any]:
        left, truth = findings.left, self.truth[findings.listed[np.isnan(findings.answers)]]
        assert left is not None
        flagged = findings.n_flagged - findings.n_confirmed
        return {
            "found": findings.n_confirmed,
            "left": left.estimate,
            "true": truth.sum(),
            "holds": left.low <= truth.sum() <= left.high,
            "above": truth.sum() > left.high,
            "width": left.high - left.low,
            "guess": findings.count.is_guess,
            "promised": left.found[REVIEWS],
            "real": truth[:REVIEWS].sum(),
            "promised flagged": left.found[flagged],
            "real flagged": truth[:flagged].sum(),
        }


def first_search(task: Task) -> Conclusion:
    return search_with_sheets(task, [], None, lambda done: None)


def problem(task: Task, labelling: str, seed: int) -> tuple[Task, np.ndarray]:
    """Cut a labelled table down and hide most positives. Return each table row's class too."""
    rng = np.random.default_rng(seed)
    negatives = rng.permutation(np.flatnonzero(task.y == 0))[:NEGATIVES]
    X, positives = Features.fit(task)[1], np.flatnonzero(task.y)
    if labelling == "one kind":
        kind = KMeans(4, n_init=3, random_state=seed).fit_predict(X[positives])
        sizes = np.bincount(kind)
        chance = 1.0 * (kind == np.where(sizes >= KNOWN, sizes, np.inf).argmin())
    else:
        model = LogisticRegression(max_iter=1000).fit(X, task.y)
        chance = rankdata(model.decision_function(X[positives])) ** 3
    known = rng.choice(positives, KNOWN, replace=False, p=chance / chance.sum())
    hidden = rng.permutation(np.setdiff1d(positives, known))[:HIDDEN]
    s, truth = np.zeros_like(task.y), np.zeros(task.table.n_rows)
    s[known], truth[task.rows] = 1, task.y
    return replace(task, y=s, negatives=()).subset(np.sort(np.r_[negatives, known, hidden])), truth


def reviews(task: Task, labelling: str, seed: int) -> Iterator[dict[str, Any]]:
    """Review list after list, and branch off for draws in each order."""
    task, truth = problem(task, labelling, seed)
    states = [first_search(task)]
    if labelling == "unseen kind":
        lowest = states[0].listed[-NEGATIVES // 4 :]
        truth[np.random.default_rng(seed).choice(lowest, UNSEEN, replace=False)] = 1
    reviewer = Reviewer(states[0].search, truth)
    yield {"order": "fixed", "found": truth[states[0].listed[: LISTS * REVIEWS]].sum()}
    for done in range(1, LISTS + 1):
        states.append(reviewer.step(states[-1], "review", REVIEWS))
        yield {"order": "review", "lists": done} | reviewer.mark(states[-1])
    for order, (lists, steps) in ORDERS.items():
        for draw in range(seed * DRAWS, (seed + 1) * DRAWS):
            findings = states[lists]
            for kind, n in steps:
                findings = reviewer.step(findings, kind, n, draw)
            yield {"order": order} | reviewer.mark(findings)


def figures(runs: pd.DataFrame) -> Iterator[Row]:
    for labelling, target in ("one kind", "155"), ("obvious first", "178"):
        some = runs[runs.labelling == labelling]
        learnt, fixed = some[some.lists == LISTS].found, some[some.order == "fixed"].found
        measured = f"{learnt.mean():.0f} (the first list, never refitted: {fixed.mean():.0f})"
        yield f"found in {LISTS * REVIEWS} reviews, {labelling}", target, measured
    seen, unseen = (runs[(runs.labelling == "unseen kind") == is_so] for is_so in (False, True))
    for order in ORDERS:
        some = seen[seen.order == order]
        measured = (
            f"{some.holds.mean():.0%} of {len(some)}; on average {some.left.mean():.0f} left for a "
            f"true {some.true.mean():.0f}, and a median width of {some.width.median():.0f}"
        )
        yield f"the range of what is left holds: {order}", "88%", measured
    above = unseen[unseen.order.isin(ORDERS)].groupby("order", sort=False).above
    measured = ", ".join(f"{order} {share:.0%}" for order, share in above.mean().items())
    yield "unseen kind: truth above the range", "8%", f"{measured}; {above.size().min()} runs each"
    for guess, some in seen[seen.order == "review"].groupby("guess"):
        what = f"with no draw, the range by {'a guess' if guess else 'the assumption'} holds"
        yield what, "", f"{some.holds.mean():.0%} of {len(some)}"
    for what, ending in (f"next {REVIEWS}", ""), ("flagged rows", " flagged"):
        sums = seen[seen.order != "fixed"].groupby("order", sort=False)
        ratios = sums[f"promised{ending}"].sum() / sums[f"real{ending}"].sum()
        measured = ", ".join(f"{order} {ratio:.2f}" for order, ratio in ratios.items())
        yield f"promised ÷ real yield of the {what}", "0.85 to 1.15", measured


def _speed() -> Row:
    task, truth = generated(5_000)
    start = time.process_time()
    findings = first_search(task)
    Findings(findings).to_review()
    middle = time.process_time()
    Findings(Reviewer(findings.search, truth).step(findings, "review", REVIEWS)).to_review()
    taken = time.process_time() - middle
    measured = f"{taken / (middle - start):.2f} ({taken:.1f} s of CPU)"
    return "from the last answer to the next list ÷ the first search, 5,000 × 50", "0.5", measured


def run() -> Iterator[Row]:
    yield _speed()
    if not (tasks := load(TABLES)):
        yield "reviews", "", f"not run: the data sets are not in {PUBLIC_DATA}"
        return
    # The drivers change no figure here, and would take a third of the time.
    without_drivers = patch("pu_core.studies.find.search.find_drivers", return_value=())
    with warnings.catch_warnings(action="ignore"), without_drivers:
        runs = [
            run | {"labelling": labelling, "table": task.table.name}
            for task in tasks
            for labelling in ("obvious first", "one kind", "unseen kind")
            for seed in range(FIRST_SEED, FIRST_SEED + SEEDS)
            for run in reviews(task, labelling, seed)
        ]
    yield from figures(pd.DataFrame(runs))
