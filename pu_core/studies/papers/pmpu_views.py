"""PMPU's results on real data as one table, and the charts drawn from it."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from pu_core.studies.papers.claims import Chart
from pu_core.studies.papers.results import PUBLISHED, Record, Records
from pu_core.studies.papers.variants import MAIN, VARIANTS

PAPER, START, ALL_LABELS, LRPU = "Paper's figure", "Our start", "All labels", "Elkan-Noto"
OURS = [variant.title for variant in MAIN.values()]
_ACCURACY, _LABELLED = "Test accuracy (%)", "Share of rows labelled"


def accuracies(records: Records, model: str = "svm") -> pd.DataFrame:
    """Return a row for each of the paper's data sets and shares of labels, averaged over seeds.

    The column with a variant's title holds its last round. ``PAPER`` is Table 2's highest, and
    ``published_start`` its lowest, which we take to be the start; or else those of Table 3.
    """
    rows: dict[str, dict] = {}
    for name, record in ((name, records[name]) for name in PUBLISHED if name in records):
        for row in (row for row in record["summary"] if row["model"] == model):
            title, ratio = record["title"], row["ratio"]
            case = rows.setdefault(f"{title}, {ratio:.0%}", {"set": title, "ratio": ratio})
            case[VARIANTS[row["variant"]].title] = row["last"]
            if row["variant"] == "paper_tau":
                quoted = PUBLISHED[name][model].get(f"{ratio:.0%}", (None, None))
                case["published_start"], case[PAPER] = quoted
                case[START] = row["first"]
                if model == "svm":
                    late = curves(record, "paper_tau")[f"{ratio:.0%}"][10:]
                    case |= baselines(record, ratio) | {"drift": np.ptp(late)}
    numbers = ["ratio", START, PAPER, "published_start", ALL_LABELS, LRPU, "drift"]
    numbers += [variant.title for variant in VARIANTS.values()]
    table = pd.DataFrame(rows.values(), list(rows), ["set", *numbers])
    return table.astype({"set": str} | dict.fromkeys(numbers, float))


def baselines(record: Record, ratio: float) -> dict[str, float]:
    """Return the accuracies that the SVM's is compared with."""
    runs = record["runs"]
    return {
        LRPU: np.mean([run["lrpu"] for run in runs if "lrpu" in run and run["ratio"] == ratio]),
        ALL_LABELS: runs[0]["accuracy"],
    }


def curves(record: Record, variant: str) -> dict[str, np.ndarray]:
    """Return the SVM's accuracy after each round, averaged over seeds, by share of labels."""
    seeds: dict[str, list] = {}
    for run in record["runs"]:
        if run["model"] == "svm":
            seeds.setdefault(f"{run['ratio']:.0%}", []).append(run["curves"][variant])
    return {share: np.mean(found, axis=0) for share, found in seeds.items()}


def gains(table: pd.DataFrame, variants: list[str] = OURS) -> pd.DataFrame:
    """Return what retraining changes, in the paper and in each of our variants."""
    published = (table[PAPER] - table["published_start"]).rename(PAPER)
    return pd.concat([published, table[variants].sub(table[START], axis=0)], axis=1).round(2)


def rounds_chart(record: Record, variants: Iterable[str] = MAIN) -> Chart:
    """The paper's Figure 2, with a panel for each variant."""
    ceiling = {ALL_LABELS: record["runs"][0]["accuracy"]}
    panels = {VARIANTS[v].title: pd.DataFrame(curves(record, v) | ceiling) for v in variants}
    return Chart("Round", _ACCURACY, panels, one_scale=True)


def paper_rounds_chart(records: Records) -> Chart:
    """The paper's Figure 2, with a panel for each of its data sets."""
    found = (records[name] for name in PUBLISHED if name in records)
    return Chart("Round", _ACCURACY, {r["title"]: rounds_chart(r).panels[OURS[0]] for r in found})


def levels_chart(table: pd.DataFrame, *others: str) -> Chart:
    return Chart(_LABELLED, _ACCURACY, _by_set(table, table[[START, *OURS, *others]]))


def gains_chart(table: pd.DataFrame, variants: list[str] = OURS) -> Chart:
    return Chart(_LABELLED, "Change in accuracy (points)", _by_set(table, gains(table, variants)))


def _by_set(table: pd.DataFrame, shown: pd.DataFrame) -> dict[str, pd.DataFrame]:
    sets = shown.groupby(table["set"], sort=False)
    return {name: rows.rename(index=lambda case: case.split(", ")[-1]) for name, rows in sets}
