"""The data that ``pages/penalties`` draws: every row's score at every ratio, with words.

``tally.js`` describes each key. The browser counts the rows itself, at any threshold and by lane.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pu_core.plumbing.sampling import Indices
from pu_core.studies.dots import MOST_DRAWN, Plane, names_of, score_range
from pu_core.studies.packing import pack_bytes, pack_floats
from pu_core.studies.penalties import words
from pu_core.studies.penalties.candidates import Candidate, format_measure, rule_label
from pu_core.studies.penalties.columns import Slicing, best_pair, slice_columns
from pu_core.studies.penalties.decision import Decision
from pu_core.studies.penalties.fits import RatioFit, Stop, fit_path
from pu_core.studies.reasons import explain
from pu_core.tables.messages import quote

_N_THRESHOLDS = 161  # With a few more, a row's place among them must fit a byte.
_MOST_LANE_CELLS = 2_000_000  # rows × the columns that are sent before they are asked for
_MOST_LEANED_ON = 6
_WORST, _MOST_MISTAKES = 100, 700  # of each class, drawn before any other row
_NAMED_WITHOUT_CELLS = 10


@dataclass(frozen=True, eq=False)
class Insights:
    """What is worked out after the first answer."""

    slicings: dict[str, Slicing]
    spots: list[tuple[str, str]]
    leans: list[tuple[str, float]]
    pair: tuple[str, str] | None
    reasons: list[list[str]]  # what lowers the score of each row that is named, then what raises it


def whole_scene(decision: Decision, cells: bool, split: str = "") -> dict[str, Any]:
    """Fit every ratio, and return the scene for a file that is viewed with no server."""
    return scene(decision, fit_path(decision.fits), examine(decision, cells), split, cells)


def examine(decision: Decision, cells: bool = True) -> Insights:
    """Find where the model in use is wrong, what it leans on, and the reasons for rows' scores."""
    fits, score = decision.fits, decision.fit_in_use.model.decision_function
    X = fits.scored.take(_order(decision)[: MOST_DRAWN if cells else _NAMED_WITHOUT_CELLS])
    drivers = decision.drivers[:_MOST_LEANED_ON]
    return Insights(
        slice_columns(fits.scored),
        [(spot.column, words.weak_spot(spot)) for spot in decision.weak_spots],
        [(driver.column, driver.loss / drivers[0].loss) for driver in drivers],
        best_pair(fits.task) if len(fits.task.features) > 2 else None,
        [explain(fits.task, fits.encoder, way, X).text for way in (lambda Z: -score(Z), score)],
    )


def scene(
    decision: Decision,
    path: list[Stop] | None,
    insights: Insights | None,
    split: str = "",
    cells: bool = True,
) -> dict[str, Any]:
    """Return the scene as far as it is known. Without a ``path``, the slider stops at the rules.

    Without ``cells``, only the worst few mistakes are named and explained, there is no plane, and
    a split gives the counts in its lanes but not the lane of any row.
    """
    fits, task = decision.fits, decision.fits.scored
    fitted = {fit.given: fit for fit in (*(path or ()), *fits.rules.values(), decision.fit_in_use)}
    stops = sorted(fitted.values(), key=lambda fit: fit.ratio)
    tuned = [candidate for candidate in decision.candidates.values() if candidate.tuned]
    scores = np.array([source.scores for source in (*stops, *tuned)])
    thresholds = _thresholds(decision)
    levels = np.searchsorted(thresholds, scores).astype(np.uint8)
    order, start = _order(decision), decision.in_use or decision.candidates["count"]
    named = order[: MOST_DRAWN if cells else _NAMED_WITHOUT_CELLS]
    plane = Plane.of(task) if cells else None
    choices = [*map(decision.candidates.get, fits.rules), decision.recommended, decision.by_hand]
    slicings = insights.slicings if insights else {}
    if split and not insights:
        slicings = slice_columns(task)
    pointed_at = [column for column, _ in (*insights.spots, *insights.leans)] if insights else []
    others = list(slicings)[: _MOST_LANE_CELLS // len(order)] if cells else []
    sent = [column for column in slicings if column in (split, *pointed_at, *others)]

    def line_of(stop: Stop) -> list[float] | None:
        if plane and isinstance(stop, RatioFit):
            return plane.line(fits.encoder, stop.model.decision_function)
        return None

    def lanes_of(codes: Indices) -> dict[str, Any]:
        if cells:
            return {"lanes": pack_bytes(codes[order]), "rows": None}
        return _stand_ins(codes, task.y, levels, start.flags)

    return {
        "revision": f"{fits.task.fingerprint[:8]}{task.fingerprint[:8]}",
        "isDraft": path is None,
        "stops": [{"given": s.given, "ratio": s.ratio, "line": line_of(s)} for s in stops],
        "thresholds": thresholds.tolist(),
        "tuned": {
            candidate.rule: {"threshold": candidate.threshold, "source": source}
            for source, candidate in enumerate(tuned, len(stops))
        },
        "start": _setting(decision, start),
        "isInUse": decision.in_use is not None,
        "missCost": decision.miss_cost,
        "choices": [_choice(decision, choice) for choice in dict.fromkeys(choices) if choice],
        "curves": {
            rule: np.transpose(fits.precision_recall(rule)).round(4).tolist() for rule in fits.rules
        },
        "rows": _rows(task.y[order], levels[:, order]),
        "named": {
            "names": names_of(task, named),
            "scores": [pack_floats(source[named]) for source in scores],
            "reasons": insights.reasons if insights else [[], []],
        },
        "split": split,
        "columns": list(slicings) if cells else sent,
        "splits": [
            {"column": name, "labels": slicings[name].labels, **lanes_of(slicings[name].codes)}
            for name in sent
        ],
        "insights": insights and {"spots": insights.spots, "leans": insights.leans},
        "pair": () if fits.task.choices.get("only") else insights and insights.pair,
        "plane": plane and plane.drawing(named),
        "words": {
            "classes": [f"{task.label} {verb} {quote(task.positive)}" for verb in ("is not", "is")],
            "rules": {rule: rule_label(rule) for rule in fits.rules},
            "curves": words.curves(fits),
            "difference": words.difference(fits),
        },
    }


def _thresholds(decision: Decision) -> np.ndarray:
    """Return the slider's thresholds: even steps across the picture, and every candidate's own."""
    low, high = np.arcsinh(score_range([fit.scores for fit in decision.fits.rules.values()]))
    even = np.sinh(np.linspace(low, high, _N_THRESHOLDS)).round(2)
    candidates = filter(None, [*decision.candidates.values(), decision.by_hand])
    return np.unique([*even, *(candidate.threshold for candidate in candidates)]) + 0.0  # never -0


def _order(decision: Decision) -> Indices:
    """Order the rows for drawing. Applying another setting leaves this as it is."""
    y, candidates = decision.fits.scored.y, decision.candidates
    judged = decision.recommended or candidates["count"]
    is_disputed = candidates["count"].flags != candidates["density"].flags
    return _mistakes_first(y, judged.scores, (judged.flags != y) | is_disputed)


def _mistakes_first(y: np.ndarray, scores: np.ndarray, is_mistake: np.ndarray) -> Indices:
    """Take the classes in turn, each with its worst rows first, then a sample of its mistakes."""
    rng, rank = np.random.default_rng(0), np.empty(len(y), dtype=int)
    for label, sign in (0, -1), (1, 1):
        rows = rng.permutation(np.flatnonzero(y == label))
        worst = rows[np.argsort(sign * scores[rows], kind="stable")[:_WORST]]
        queue = pd.unique(np.r_[worst, rows[is_mistake[rows]][:_MOST_MISTAKES], rows])
        rank[queue] = np.arange(len(rows))
    return np.argsort(rank, kind="stable")


def _rows(y: np.ndarray, levels: np.ndarray) -> dict[str, Any]:
    """``levels`` count the thresholds below a row's score: at each stop, then each tuned rule."""
    packed = [pack_bytes(row) for row in levels]
    return {"y": pack_bytes(y), "levels": packed, "nDrawn": min(len(y), MOST_DRAWN)}


def _stand_ins(
    lanes: Indices, y: np.ndarray, levels: np.ndarray, flags: np.ndarray
) -> dict[str, Any]:
    """Return made-up rows that give the real counts in each lane, at every ratio and threshold.

    Within a lane and a class, scores are sorted anew at each ratio. So a stand-in cannot be
    matched to a real row, or to a stand-in of another column.
    """
    group = 2 * lanes.astype(int) + y
    levels, flags = (np.sort(256 * group + values) % 256 for values in (levels, flags))
    lanes, y = np.divmod(np.sort(group), 2)
    order = _mistakes_first(y, levels.mean(axis=0), flags != y)
    return {"lanes": pack_bytes(lanes[order]), "rows": _rows(y[order], levels[:, order])}


def _setting(decision: Decision, candidate: Candidate) -> dict[str, Any]:
    """Return a candidate's ``ratio`` and ``cut_off``, as ``compare_penalties`` takes them."""
    ratio = decision.fit_in_use.given if candidate is decision.by_hand else candidate.rule
    return {"ratio": ratio, "cut_off": "tuned" if candidate.tuned else candidate.threshold}


def _choice(decision: Decision, candidate: Candidate) -> dict[str, Any]:
    """Return a row of the table of rules."""
    setting, counts = _setting(decision, candidate), candidate.confusion
    fit = decision.fits.rules.get(setting["ratio"], decision.fit_in_use)
    is_undefined = candidate.name == "density" and not decision.fits.density_is_defined
    remarks = {
        "undefined, count stands in": is_undefined,
        "tuned": candidate.tuned,
        "recommended": candidate is decision.recommended and candidate is not decision.by_hand,
        "applied": candidate is decision.by_hand,
    }
    remark = ", ".join(word for word, holds in remarks.items() if holds)
    is_candidate = candidate in decision.candidates.values()
    return {
        "setting": setting,
        "name": rule_label(candidate.rule) if is_candidate else "your setting",
        "remark": remark or f"C+/C− = {fit.ratio:.3g}",
        "counts": [counts.tn, counts.fp, counts.fn, counts.tp],
        "merit": format_measure(counts, decision.miss_cost),
        "range": "" if decision.miss_cost else "{:.2f}–{:.2f}".format(*candidate.f1_range),
    }
