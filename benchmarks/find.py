"""Hidden positives: the count from checks, and the ranking beside pulearn and three others."""

import time
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from pulearn import BaggingPuClassifier, ScarEMPriorEstimator
from sklearn.datasets import make_classification
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score, f1_score
from sklearn.svm import LinearSVC
from threadpoolctl import threadpool_limits

from benchmarks.data import OTHERS, PUBLIC_DATA, SMS, TUNED_ON, Spec
from pu_core import ElkanNoto
from pu_core.counting.prior import Quality
from pu_core.studies.find import find_positives
from pu_core.studies.find.conclusion import CHECKS, conclude
from pu_core.studies.find.findings import search_with_sheets
from pu_core.studies.find.search import learn
from pu_core.studies.practice import hide_positives
from pu_core.tables import Task, make_task, read_table

Row = tuple[str, str, str]
# Tuning used seeds below this one.
FIRST_SEED = 1000
LABELLINGS, SHEETS = 2, 15  # of each table, and for each labelling
PEERS = ("pulearn", "SVM", "Elkan-Noto")


def load(specs: Sequence[Spec]) -> list[Task]:
    """Return the tasks, or none if a file is missing."""
    sources = [file if file.startswith("example:") else PUBLIC_DATA / file for file, _, _ in specs]
    if not all(isinstance(source, str) or source.exists() for source in sources):
        return []
    return [make_task(read_table(at), *spec[1:]) for at, spec in zip(sources, specs, strict=True)]


def draws(
    tasks: Sequence[Task], seeds: int, labelled: float, n_rows: int = 5000
) -> Iterator[tuple[Task, np.ndarray]]:
    """Yield samples with their true classes. ``labelled`` is a share of positives, or a number."""
    for task in tasks:
        for seed in range(FIRST_SEED, FIRST_SEED + seeds):
            rng = np.random.default_rng(seed)
            rows = rng.permutation(len(task.y))[:n_rows]
            y_true = task.y[rows]
            n_known = round(labelled * y_true.sum() if labelled < 1 else labelled)
            s = np.zeros_like(y_true)
            s[rng.choice(np.flatnonzero(y_true), n_known, replace=False)] = 1
            yield replace(task, X=task.take(rows), y=s, rows=task.rows[rows]), y_true


def _bagging(s: np.ndarray) -> Any:
    base = LogisticRegression(max_iter=1000)
    return BaggingPuClassifier(base, 25, max_samples=int(s.sum()), random_state=0)


def measure(task: Task, y_true: np.ndarray) -> dict[str, Any]:
    """Score every method on the unlabelled rows. A refusal misses the count and scores F1 0."""
    s, unlabelled = task.y, task.y == 0
    X, truth = task.encoder().fit_transform(task.X), y_true[unlabelled]
    findings, rows = find_positives(task), task.rows[unlabelled]
    bagged = _bagging(s).fit(X, s).predict_proba(X[unlabelled])[:, 1]
    margins = LinearSVC(class_weight="balanced").fit(X, s).decision_function(X[unlabelled])
    elkan_noto = ElkanNoto().fit(X, s)
    # Uncapped, so that the top rows are not tied.
    chance = elkan_noto.estimator_.predict_proba(X[unlabelled])[:, 1] / elkan_noto.label_frequency_
    lists = {
        "ours": (np.nan_to_num(findings.scores[rows]), findings.ranks[rows] <= findings.n_flagged),
        "pulearn": (bagged, bagged > 0.5),
        "SVM": (margins, margins > 0),
        "Elkan-Noto": (chance, chance > 0.5),
    }
    result: dict[str, Any] = {"table": task.table.name, "refused": findings.hidden is None}
    for name, (scores, flagged) in lists.items():
        result[f"F1 {name}"] = f1_score(truth, flagged)
        result[f"AP {name}"] = average_precision_score(truth, scores)
    result["EM ratio"] = (ScarEMPriorEstimator().estimate(X, s).pi * len(s) - s.sum()) / truth.sum()
    if findings.hidden is None or findings.quality is None:
        return result | {"ratio": 0, "covered": False, "width": np.inf, "F1 error": 1}
    return result | {
        "ratio": findings.hidden.estimate / truth.sum(),
        "covered": findings.hidden.low <= truth.sum() <= findings.hidden.high,
        "width": findings.hidden.high / max(findings.hidden.low, 1),
        "F1 error": abs(findings.quality.f1 - result["F1 ours"]),
    }


def _rows(title: str, samples: Iterator[tuple[Task, np.ndarray]], targets: bool) -> list[Row]:
    runs = pd.DataFrame([measure(*sample) for sample in samples])
    if runs.empty:
        return [(title, "", f"not run: the data sets are not in {PUBLIC_DATA}")]

    def means(what: str) -> str:
        peers = ", ".join(f"{peer} {runs[f'{what} {peer}'].mean():.3f}" for peer in PEERS)
        return f"{runs[f'{what} ours'].mean():.3f} ({peers})"

    error, em_error = ((runs[ratio] - 1).abs().median() for ratio in ("ratio", "EM ratio"))
    ratios = runs.groupby("table", sort=False)["ratio"].median()
    rows = [
        ("mean F1", "level with the best peer", means("F1")),
        ("mean average precision", "above the best peer", means("AP")),
        ("median error of the count", "15% or less", f"{error:.0%} (pulearn {em_error:.0%})"),
        ("estimated ÷ true count, by table", "", ", ".join(f"{ratio:.2f}" for ratio in ratios)),
        (
            "range holds the true count",
            "80% or more",
            f"{runs['covered'].mean():.0%} of {len(runs)} runs ({runs['refused'].sum()} refused)",
        ),
        ("median high ÷ low", "2.5 or less", f"{runs['width'].median():.2f}"),
        ("median error of the estimated F1", "0.07 or less", f"{runs['F1 error'].median():.3f}"),
    ]
    return [(f"{title}: {what}", target * targets, measured) for what, target, measured in rows]


def check(task: Task, keep_obvious: bool, seed: int) -> Iterator[dict[str, Any]]:
    """Hide three quarters of the positives, rank once, and count from many sheets."""
    rows = np.sort(np.random.default_rng(seed).permutation(len(task.y))[:5000])
    hidden, classes = hide_positives(task.subset(rows), 0.75, keep_obvious, seed)
    before = search_with_sheets(hidden, [], None, lambda done: None)
    total = classes[before.listed].sum()
    for sheet in range(-1, SHEETS):
        findings = before
        if sheet >= 0:
            checks = before.draw(CHECKS, seed + sheet)
            checks = checks.assign(answer=1.0 * classes[checks.row], time=before.count.time)
            findings = conclude(learn(before.search, checks, lambda done: None), checks)
        count, stated = findings.hidden, findings.quality
        # The best cut is that of the list as the checks leave it, with the confirmed rows first.
        truth, lengths = classes[findings.listed], np.arange(1, len(findings.listed) + 1)
        true = Quality.of(truth[: findings.n_flagged].sum(), findings.n_flagged, total)
        best = np.max(2 * np.cumsum(truth) / (lengths + total))
        yield {
            "checked": sheet >= 0,
            "error": abs(count.estimate / total - 1) if count else 1,
            "holds": bool(count and count.low <= total <= count.high),
            "width": count.high / max(count.low, 1) if count else np.inf,
            "F1 lost": best - true.f1,
            "precision error": abs(stated.precision - true.precision) if stated else 1,
        }


def _check_rows() -> Iterator[Row]:
    specs = [*TUNED_ON, SMS, *OTHERS]
    if not (tasks := load(specs)):
        return
    runs = pd.DataFrame(
        run | {"table": table, "obvious": obvious}
        for table, task in enumerate(tasks)
        for obvious in (True, False)
        for seed in range(FIRST_SEED, FIRST_SEED + LABELLINGS * SHEETS, SHEETS)
        for run in check(task, obvious, seed)
    )
    groups = {
        "ten tables": [i for i, spec in enumerate(specs) if spec[0].startswith("tables/")],
        "untuned tasks": range(len(TUNED_ON), len(specs)),
    }
    for group, tables in groups.items():
        for obvious, labelling in (True, "obvious first"), (False, "at random"):
            some = runs[runs.table.isin(tables) & (runs.obvious == obvious)]
            for what, target, measured in _check_figures(some[some.checked], some[~some.checked]):
                yield f"{group}, {labelling}: {what}", target * (group == "ten tables"), measured


def _check_figures(runs: pd.DataFrame, unchecked: pd.DataFrame) -> list[Row]:
    tables = runs.groupby("table")
    return [
        (
            "with no checks",
            "",
            f"error {unchecked.error.median():.0%}, range holds {unchecked.holds.mean():.0%}",
        ),
        (f"median error with {CHECKS} checks", "10% or less", f"{runs.error.median():.1%}"),
        (
            "the 90% range holds",
            "88%, and 75% on every table",
            f"{runs.holds.mean():.0%} of {len(runs):,}, and {tables.holds.mean().min():.0%}",
        ),
        ("median high ÷ low", "1.9 or less", f"{runs.width.median():.2f}"),
        (
            "F1 under that of the best cut",
            "0.04 or less",
            f"{runs['F1 lost'].mean():.3f} (worst table {tables['F1 lost'].mean().max():.3f})",
        ),
        (
            "median error of the stated precision",
            "0.08 or less",
            f"{runs['precision error'].median():.3f}",
        ),
    ]


def _text() -> Iterator[Row]:
    start = time.process_time()
    for task in load([SMS]):
        hidden, classes = hide_positives(task, 0.75, seed=FIRST_SEED)
        findings = find_positives(hidden)
        taken, rows = time.process_time() - start, np.isfinite(findings.ranks)
        precision = average_precision_score(classes[rows], findings.scores[rows])
        measured = f"{precision:.3f}, in {taken:.1f} s of CPU from the file"
        yield "SMS, a quarter of the spam known: average precision", "0.92, within 10 s", measured


def _shuffled(tasks: Sequence[Task]) -> Row:
    rng = np.random.default_rng(FIRST_SEED)
    refusals = [
        find_positives(replace(task, y=rng.permutation(task.y))).verdict == "no_signal"
        for task, _ in draws(tasks, 6, 0.25)
    ]
    measured = f"{sum(refusals)} of {len(refusals)} runs" if refusals else "not run"
    return "shuffled labels: “no signal”", "95% or more", measured


def generated(n_rows: int) -> tuple[Task, np.ndarray]:
    """A table of 50 columns with a quarter of its positives known, and the true classes."""
    X, y = make_classification(n_rows, 50, n_informative=10, weights=[0.7], random_state=0)
    s = y * (np.random.default_rng(0).random(n_rows) < 0.25)
    frame = pd.DataFrame(X).add_prefix("x").assign(label=s)
    return make_task(read_table(frame.to_parquet()), "label", 1), y


def _speed() -> list[Row]:
    def seconds(work: Any, *arguments: Any) -> float:
        start = time.process_time()
        work(*arguments)
        return time.process_time() - start

    task = generated(5_000)[0]
    ours = seconds(find_positives, task)
    peer = seconds(ScarEMPriorEstimator().estimate, task.X.to_numpy(), task.y)
    peer += seconds(_bagging(task.y).fit, task.X.to_numpy(), task.y)
    predict = find_positives(task).predict
    small, large = (seconds(predict, generated(n_rows)[0].X) for n_rows in (20_000, 200_000))
    larger = [seconds(find_positives, generated(n_rows)[0]) for n_rows in (50_000, 250_000)]
    return [
        (
            "find hidden positives, 5,000 × 50, CPU time",
            "about 3 s",
            f"{ours:.1f} s, {ours / peer:.1f}× pulearn's bagging and prior",
        ),
        (
            "the same on 10 and 50 times the rows",
            "linear",
            " and ".join(f"{taken / ours:.1f}× ({taken:.0f} s)" for taken in larger),
        ),
        (
            "score 200,000 new rows, against 20,000",
            "12× or less",
            f"{large / small:.1f}× ({large:.1f} s)",
        ),
    ]


def run() -> Iterator[Row]:
    tasks = load(TUNED_ON)
    # With more threads, those that wait would add much to pulearn's CPU time.
    with threadpool_limits(1), warnings.catch_warnings(action="ignore"):
        yield from _check_rows()
        yield from _text()
        yield from _rows("25% labelled", draws(tasks, 5, 0.25), targets=True)
        yield _shuffled(tasks)
        yield from _rows("10% labelled", draws(tasks, 3, 0.1), targets=False)
        yield from _rows("50% labelled", draws(tasks, 3, 0.5), targets=False)
        yield from _rows("800 rows, 50 known", draws(tasks, 5, 50, n_rows=800), targets=False)
        yield from _rows("other tables, 25% labelled", draws(load(OTHERS), 3, 0.25), targets=False)
        yield from _speed()
