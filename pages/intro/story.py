"""Six steps from a labelled table to PMPU. Every number in the words comes from the fits."""

from dataclasses import replace
from typing import Any

import numpy as np

from pages.intro.frames import GRID, Frame, Scene, frame, learner_frames, points_of
from pu_core.penalty import PenaltySVC
from pu_core.shapes import NeighbourVote

FAIR = Scene("blobs", gap=0.8, labelled=0.4)


def story(scene: Scene = FAIR) -> dict[str, Any]:
    """Return the points and the steps. A step's action plays its frames from first to last."""
    X, s, y_true = points_of(scene)
    full = frame(y_true, None, NeighbourVote().fit(X, y_true).predict_proba(np.r_[X, GRID])[:, 1])
    obvious = replace(scene, obvious=True)
    fair, biased = learner_frames(scene), learner_frames(obvious)
    [naive], [corrected], [fooled] = fair["naive"], fair["elkan_noto"], biased["elkan_noto"]
    frauds, known, c = y_true.sum(), s.sum(), fair["labelFrequency"]
    widest = PenaltySVC("uniform", C=1000).fit(X, y_true)
    steps = [
        {
            "name": "Labels",
            "title": "Catching fraud, with every label",
            "text": f"Here are {len(X)} card payments. Someone has checked each one, and {frauds} "
            "are fraud. A classifier judges a payment by its neighbours. Its score is the "
            "share of them that are fraud, and above 50% it raises a flag.",
            "action": "Train the classifier",
            "result": f"It flags everything inside the green boundary, and "
            f"{_outcome(full, 'frauds')}. With every label, this is easy.",
            "frames": [frame(y_true, None), full],
        },
        {
            "name": "Hidden",
            "title": "Real life has few labels",
            "text": "No bank checks every payment. It hears of a fraud when a customer complains, "
            "and nobody rings to say that a payment was fine.",
            "action": "Hide the labels",
            "result": f"{known} frauds are known: the positives. The rest are unlabelled, and "
            f"{frauds - known} frauds hide among them. Learning from Positive and Unlabelled "
            "cases is PU learning.",
            "frames": [frame(y_true, None), frame(y_true, s)],
        },
        {
            "name": "The mistake",
            "title": "The tempting mistake",
            "text": "Most payments are honest. So why not call every unlabelled one honest, and "
            "train as before?",
            "action": "Take unlabelled for honest",
            "result": f"It {_outcome(naive)}. Even among the frauds, most neighbours have no "
            "label, so the known ones are outvoted, except where they stand alone. Only a "
            "faint score is left.",
            "frames": [frame(y_true, s), naive],
        },
        {
            "name": "A correction",
            "title": "The score is in the right place",
            "text": f"It is only too weak. Known frauds themselves score just {c:.0%} on average, "
            "so about that share of all frauds must have a label. Scale every score up to match.",
            "action": f"Divide the scores by {c:.2f}",
            "result": f"With no new label, it {_outcome(corrected)}. This is Elkan and Noto's "
            "correction. It assumes that the known frauds are a fair sample of all frauds.",
            "frames": [naive, corrected],
        },
        {
            "name": "A catch",
            "title": "People notice the obvious cases",
            "text": f"Suppose that the {known} known frauds are no fair sample, but the most "
            "blatant: large sums, far from home.",
            "action": "Label only the obvious",
            "result": f"The correction {_outcome(fooled)}. The subtler ones look like nothing "
            "that has a label.",
            "frames": [corrected, fooled],
        },
        {
            "name": "The margin",
            "title": "One clue needs no labels",
            "text": "The payments form two crowds with a gap between them: a margin. PMPU "
            "retraining bets that the boundary belongs there. It labels the cases it is sure of, "
            "leaves out the doubtful, and trains again.",
            "action": "Play the rounds",
            "result": f"The boundary spreads until the gap stops it, and "
            f"{_outcome(biased['pmpu'][-1])}. The bet does not always pay: try to break it.",
            "frames": [frame(y_true, points_of(obvious).s), *biased["pmpu"]],
            "margin": {"w": widest.coef_[0].tolist(), "b": float(widest.intercept_[0])},
        },
    ]
    with_all = '\nprint("With every label: finds", vote.fit(X, y_true).predict(X) @ y_true)'
    code = [fair["python"] + with_all, *[fair["python"]] * 3, *[biased["python"]] * 2]
    return {"points": fair["points"], "steps": steps, "python": code}


def _outcome(shown: Frame, frauds: str = "hidden frauds") -> str:
    found, hidden, alarms = (shown["answer"][name] for name in ("found", "hidden", "alarms"))
    count = "all" if found == hidden else f"{found or 'none'} of the"
    cost = f", with {alarms} false alarm{'s' if alarms > 1 else ''}" if alarms else ""
    return f"finds {count} {hidden} {frauds}{cost}"
