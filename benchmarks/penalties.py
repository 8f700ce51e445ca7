"""The recommendation beside scikit-learn's tuner, the weak spots, and the cost of it all."""

import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from string import ascii_lowercase

import numpy as np
import pandas as pd
from sklearn.metrics import make_scorer
from sklearn.model_selection import TunedThresholdClassifierCV
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from benchmarks.data import PUBLIC_DATA, noisy_linear, write_table
from benchmarks.release import release_folder
from pu_core import PenaltySVC, compare_penalties, find_positives
from pu_core.plumbing.paths import ROOT
from pu_core.plumbing.sampling import assign_folds, in_class_shares
from pu_core.studies.confusion import Confusion
from pu_core.studies.penalties.candidates import beats_chance
from pu_core.studies.penalties.decision import decide
from pu_core.studies.penalties.fits import fit_all
from pu_core.tables import Task, make_task, read_table

Row = tuple[str, str, str]

MISS_COST, MOST_ROWS, SHUFFLES, N_TABLES = 10, 5000, 20, 60
TABLES: list[tuple[str, str | int, str]] = [
    ("adult.csv", 15, ">50K"),
    ("bank-additional.csv", "y", "yes"),
    ("banknote_authentication.csv", 5, "1"),
    ("spambase.data", "spam", "1"),
    ("mushrooms.csv", "type", "p"),
    ("HTRU_2.csv", "class", "1"),
    ("breast-cancer-wisconsin.data", 11, "4"),
    ("credit.csv", "default", "2"),
    ("default-of-credit-card-clients.xlsx", "default payment next month", "1"),
    ("sms_spam.csv", "type", "spam"),
]


# What one visitor sets off, in each tree's own calls. A script prints the CPU seconds up to the
# first verdict, the sliders and the boosted trees. Its first visit only warms the imports.
VISIT = """
import sys, time
from pu_core import PenaltySVC, make_task, read_table
from pu_core.studies.penalties.fits import fit_all
{}
for _ in range(3):
    start = time.process_time()
    print(*(time.process_time() - start for _ in visit(make_task(read_table(sys.argv[1])))))
"""
OUR_VISIT = """
from pu_core.studies.penalties import compare, decision, scene, tree_baseline
from pu_core.studies.penalties.fits import fit_path
def visit(task):
    fits = fit_all(task, None, PenaltySVC())
    decided = decision.decide(fits)
    yield compare.answer_of(decided), scene.scene(decided, None, None)
    yield scene.scene(decided, path := fit_path(fits), None)
    yield scene.scene(decided, path, scene.examine(decided)), tree_baseline.fit_trees(fits)
"""
RELEASED_VISIT = """
from pages.penalties.scene import scene
from pu_core.studies.penalties import compare, path, yardstick
def visit(task):
    fits = fit_all(task, None, 1.0, None)
    decided = compare.compared(fits, None, None, None)
    yield decided.answer(), scene(decided, None)
    yield scene(decided, path.fit_path(fits))
    yield yardstick.fit_trees(fits)
"""
COMMAND = "import sys; from pu_core.cli import main; sys.exit(main(['penalties', sys.argv[1]]))"


def held_out(task: Task) -> pd.Series:
    """Pool five outer folds. Every choice, that of the rule included, is made without the fold."""
    task = task.subset(in_class_shares(task.y, MOST_ROWS))
    fold, flags = assign_folds(task.y, 5, random_state=1), pd.DataFrame(index=range(len(task.y)))
    saving = make_scorer(lambda y, flag: -Confusion.of(y, flag).cost(MISS_COST))
    for k in range(5):
        training, X = task.subset(np.flatnonzero(fold != k)), task.take(fold == k)
        fits = fit_all(training, None, PenaltySVC())
        encoded = fits.encoder.transform(X)
        f = {rule: fit.model.decision_function(encoded) for rule, fit in fits.rules.items()}
        found = {rule: scores > 0 for rule, scores in f.items()}
        for aim, miss_cost, scoring in ("f1", None, "f1"), ("cost", MISS_COST, saving):
            best = decide(fits, miss_cost).recommended
            assert best
            found[f"ours {aim}"] = f[best.rule] > best.threshold
            svm = make_pipeline(task.encoder(), LinearSVC(class_weight="balanced", random_state=0))
            peer = TunedThresholdClassifierCV(svm, scoring=scoring).fit(training.X, training.y)
            found[f"peer {aim}"] = peer.predict(X)
        for name, flag in found.items():
            flags.loc[fold == k, name] = flag.astype(int)
    counts = {name: Confusion.of(task.y, flags[name].to_numpy()) for name in flags}
    trivial = min(MISS_COST * task.y.sum(), len(task.y) - task.y.sum())
    scores = {
        name: c.f1 if name.endswith("f1") else c.cost(MISS_COST) / trivial
        for name, c in counts.items()
    }
    return pd.Series(scores | {"untuned": min(scores[rule] for rule in fits.rules)})


def decisions(tasks: list[Task]) -> Iterator[Row]:
    mean = pd.DataFrame(map(held_out, tasks)).mean()
    peer = "against `TunedThresholdClassifierCV`"
    for what, target, ours, theirs in [
        (f"held-out F1, {peer}", "at least 0.98×", "ours f1", "peer f1"),
        (f"held-out cost at 10 to 1, {peer}", "at most 1.02×", "ours cost", "peer cost"),
        ("that cost, against each table's best untuned rule", "under 1×", "ours cost", "untuned"),
    ]:
        ratio = mean[ours] / mean[theirs]
        yield what, target, f"{ratio:.3f}× ({mean[ours]:.3f} against {mean[theirs]:.3f})"


def signal(tasks: list[Task]) -> Iterator[Row]:
    real, shuffled = [], []
    for task in tasks:
        for seed in range(SHUFFLES):
            rng = np.random.default_rng(seed)
            sample = task.subset(np.sort(rng.permutation(len(task.y))[:300]))
            if seed < 5:
                real.append(beats_chance(fit_all(sample, None, PenaltySVC())))
            sample.y[:] = rng.permutation(sample.y)
            shuffled.append(not beats_chance(fit_all(sample, None, PenaltySVC())))
    yield "no signal, on 300 shuffled rows", "95%", f"{sum(shuffled)} of {len(shuffled)}"
    yield "signal, on 300 rows as they are", "", f"{sum(real)} of {len(real)}"


def with_regions(seed: int, planted: bool) -> pd.DataFrame:
    """Four of twelve columns tell the classes apart, though if ``planted`` not in region "a"."""
    rng, n = np.random.default_rng(seed), 1500
    y, levels = rng.random(n) < 0.2, rng.choice(list("abcdef"), (n, 4))
    distinct = y & (levels[:, 0] != "a") if planted else y
    X = rng.normal(size=(n, 8)) + np.outer(distinct, np.arange(8) < 4)
    numbers = pd.DataFrame(X, columns=[*(f"x{j}" for j in range(4)), *"pqrs"])
    return numbers.join(pd.DataFrame(levels, columns=["region", *"tuv"])).assign(label=y)


def weak_spots() -> Iterator[Row]:
    def named(seed: int, planted: bool) -> list[tuple[str, str]]:
        task = make_task(read_table(with_regions(seed, planted)), "label")
        return [(spot.column, spot.value) for spot in compare_penalties(task).weak_spots]

    found = sum(("region", "a") in named(seed, True) for seed in range(N_TABLES))
    noise = sum(any(c[0] != "x" for c, _ in named(seed, False)) for seed in range(N_TABLES))
    yield "a level whose positives look like negatives is named", "90%", f"{found} of {N_TABLES}"
    yield "a column of noise is named", "at most 5%", f"{noise} of {N_TABLES}"


def python(tree: Path, script: str, table: Path) -> tuple[str, float]:
    """Run a script on one tree's source, and return what it printed and its CPU seconds."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    command = [sys.executable, "-c", script, str(table)]
    printed = subprocess.check_output(command, cwd=tree, text=True, stderr=subprocess.DEVNULL)
    return printed, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def command_seconds(tree: Path, table: Path) -> float:
    return min(python(tree, COMMAND, table)[1] for _ in range(2))


def times(ours: float, theirs: float) -> str:
    return f"{ours / theirs:.2f}× ({ours:.2f} s against {theirs:.2f} s)"


def against_release(folder: Path) -> Iterator[Row]:
    table = write_table(folder / "visit.csv", 2000, 30)
    ours, theirs = (
        np.loadtxt(python(tree, VISIT.format(visit), table)[0].splitlines()).min(axis=0)
        for tree, visit in [(ROOT, OUR_VISIT), (release_folder(), RELEASED_VISIT)]
    )
    stages = {"the first verdict": "1×", "the sliders": "0.5×", "the last extra": "0.5×"}
    for (stage, target), *seconds in zip(stages.items(), ours, theirs, strict=True):
        yield f"CPU on 2,000 × 30 up to {stage}, against the release", target, times(*seconds)

    table = write_table(folder / "command.csv", 5000, 30)
    seconds = [command_seconds(tree, table) for tree in (ROOT, release_folder())]
    yield "CPU of `pu-lab penalties` on 5,000 × 30, against the release", "0.6×", times(*seconds)

    tables = (
        write_table(folder / "wide.csv", 200, 2000),
        write_table(folder / "tall.csv", 20_000, 20),
    )
    seconds = [command_seconds(ROOT, table) for table in tables]
    yield "CPU of that command on 200 × 2,000, against 20,000 × 20", "3×", times(*seconds)


def scoring(folder: Path) -> Row:
    X, y = noisy_linear(5000, 20)
    result = compare_penalties(
        make_task(read_table(pd.DataFrame(X).add_prefix("x").assign(label=y)))
    )
    seconds = []
    for rows in 20_000, 200_000:
        path, times = write_table(folder / "new.csv", rows, 20, seed=1), []
        for _ in range(3):
            start = time.process_time()
            result.predict(path, reasons=True)
            times.append(time.process_time() - start)
        seconds.append(min(times))
    measured = f"{seconds[1] / seconds[0]:.1f}× ({seconds[0]:.2f} s and {seconds[1]:.2f} s)"
    return "scoring 200,000 rows with reasons, against 20,000", "at most 12×", measured


def against_find() -> Iterator[Row]:
    """Time both studies from the file, on tables whose encoding is most of the work."""
    rng = np.random.default_rng(0)
    words = np.array(["".join(word) for word in product(ascii_lowercase, repeat=3)])
    y, use = rng.random(2000) < 0.2, 1 / np.arange(1, len(words) + 1)
    uses = use, use * np.where(np.arange(len(words)) // 30 == 3, 1.6, 1)
    texts = [" ".join(rng.choice(words, 3000, p=uses[k] / uses[k].sum())) for k in 1 * y]
    tables = [("2,000 texts of 3,000 words", "1.5×", pd.DataFrame({"text": texts, "label": y}))]
    for levels in 5, 7, 40:
        codes = rng.integers(0, levels, (20_000, 60))
        y = (codes[:, :6] < levels / 4).sum(axis=1) + rng.normal(size=len(codes)) > 3
        frame = pd.DataFrame(words[codes]).add_prefix("x").assign(label=y)
        tables.append((f"20,000 rows with 60 columns of {levels} categories", "2×", frame))
    for name, target, frame in tables:
        content, seconds = frame.to_csv(index=False).encode(), []
        for study in compare_penalties, find_positives:
            start = time.process_time()
            study(make_task(read_table(content)))
            seconds.append(time.process_time() - start)
        measured = f"{seconds[0] / seconds[1]:.1f}× ({seconds[0]:.1f} s and {seconds[1]:.1f} s)"
        yield f"{name}, against `find`", target, measured


def run() -> Iterator[Row]:
    folder = PUBLIC_DATA / "tables"
    if all((folder / file).exists() for file, _, _ in TABLES):
        tasks = [make_task(read_table(folder / file), at, value) for file, at, value in TABLES]
        yield from decisions(tasks)
        yield from signal(tasks)
    else:
        yield "decisions on the public tables", "", "not run"
    yield from weak_spots()
    yield from against_find()
    with tempfile.TemporaryDirectory() as scratch:
        yield from against_release(Path(scratch))
        yield scoring(Path(scratch))
