"""What ``penalties.js`` is sent: the rows to draw, and the counts at every stop and cut-off."""

import zlib
from typing import Any
from uuid import uuid4

import numpy as np

from pu_core.studies.dots import names_of, score_range
from pu_core.studies.packing import pack_flags, pack_floats
from pu_core.studies.penalties import words
from pu_core.studies.penalties.evidence import Candidate
from pu_core.studies.penalties.path import Plane, RatioPath, Stop, drawn_rows, fit_path
from pu_core.studies.penalties.verdict import Decision
from pu_core.tables.messages import quote

_N_CUTS = 161


def whole_scene(decision: Decision, cells: bool, split: str | None = None) -> dict[str, Any]:
    """Fit every stop, and return the scene for a file that is viewed with no server."""
    return scene(decision, fit_path(decision))


def scene(decision: Decision, path: RatioPath | None) -> dict[str, Any]:
    """Until the ``path`` has been fitted, the slider stops at the rules alone."""
    task, drawn, plane = decision.scored, drawn_rows(decision), Plane.of(decision)
    rules, by_hand = decision.rules, decision.by_hand
    # A stop is known by what `compare_penalties` takes as its ratio: a rule's name, or a number.
    stops = {fit.given: Stop.of(fit, plane) for fit in (*rules.values(), decision.fit_in_use)}
    stops |= {stop.ratio: stop for stop in (path.stops if path else ())}

    low, high = score_range([fit.f_held for fit in rules.values()])
    even = np.sinh(np.linspace(np.arcsinh(low), np.arcsinh(high), _N_CUTS)).round(2)
    choices = [*decision.choices.values(), *filter(None, [by_hand])]
    cuts = np.unique([*even, *(choice.cut_off for choice in choices)]) + 0.0
    ratio, start = decision.fit_in_use.given, decision.in_use or decision.choices["count"]
    return {
        "revision": zlib.crc32(f"{decision.task.fingerprint} {task.fingerprint}".encode()),
        **({} if path else {"draft": uuid4().hex}),
        "start": {"ratio": ratio, "cut_off": start.cut_off, "tuned": start.tuned},
        "isApplied": by_hand is not None,
        "tuned": {choice.rule: _tuned(choice, drawn) for choice in choices if choice.tuned},
        "stops": [
            {"given": name, **_stop(stop, task.y, drawn, cuts)}
            for name, stop in sorted(stops.items(), key=lambda pair: pair[1].ratio)
        ],
        "cuts": cuts.tolist(),
        "range": [low, high],
        "totals": np.bincount(task.y, minlength=2).tolist(),
        "missCost": decision.miss_cost,
        "y": task.y[drawn].tolist(),
        "names": names_of(task, drawn),
        "labels": [f"{task.label} {verb} {quote(task.positive)}" for verb in ("is not", "is")],
        "drivers": path.drivers if path else [],
        "difference": words.difference(decision),
        "plane": plane and _plane(plane, drawn),
    }


def _stop(stop: Stop, y: np.ndarray, drawn: np.ndarray, cuts: np.ndarray) -> dict[str, Any]:
    by_class = [np.sort(stop.f_held[y == label]) for label in (0, 1)]
    return {
        "ratio": stop.ratio,
        "scores": pack_floats(stop.f_held[drawn]),
        "flagged": [(len(f) - np.searchsorted(f, cuts, "right")).tolist() for f in by_class],
        "line": stop.line,
    }


def _tuned(choice: Candidate, drawn: np.ndarray) -> dict[str, Any]:
    """Each fold has its own cut-off, so these flags do not follow from one."""
    counts, flags = choice.confusion, pack_flags(choice.flag[drawn])
    return {"cut_off": choice.cut_off, "flagged": [counts.fp, counts.tp], "flags": flags}


def _plane(plane: Plane, drawn: np.ndarray) -> dict[str, Any]:
    pad = 0.04 * (plane.high - plane.low)
    ranges = np.c_[plane.low - pad, plane.high + pad].tolist()
    titles = (f"column {n}" if n.isdigit() else n for n in plane.fits.task.features)
    return {"points": plane.points[drawn].tolist(), "titles": list(titles), "ranges": ranges}
