"""The findings in plain sentences. None of them holds any of the user's text."""

from pu_core.studies.find.answer import MIN_ROWS, Findings
from pu_core.tables.messages import count

ASSUMPTION = (
    "This assumes that the known positives are typical of all positives, as if picked at random."
)
RANKING = "a logistic model and a random forest, averaged"
WIDE_RANGE = 2.5  # high ÷ low


def percent(share: float) -> str:
    """Return an estimate as a percentage, without rounding it up to a perfect one."""
    return "over 99%" if share >= 0.995 else f"{share:.0%}"


def headline(findings: Findings) -> str:
    """Return the count with its range, or the refusal to give one."""
    if findings.verdict == "too_few_positives":
        return "Too few positives to learn from."
    if (hidden := findings.hidden) is None:
        return "No signal: nothing here tells the known positives from the other rows."
    among = f"of the {findings.n_unlabelled:,} unlabelled rows"
    if hidden.estimate == 0:
        at_most = f" (at most about {hidden.high:,})" if hidden.high else ""
        return f"Probably none {among} is positive{at_most}."
    return (
        f"About {hidden.estimate:,} {among} {'is' if hidden.estimate == 1 else 'are'} positive "
        f"(likely range {hidden.low:,} to {hidden.high:,})."
    )


def advice(findings: Findings, n_flagged: int) -> str:
    """Return how good the list of the top ``n_flagged`` rows is, or what to do about a refusal."""
    known = count(findings.n_known, "known positive")
    if findings.verdict == "too_few_positives":
        copies = ", nearly all copies of each other" if findings.n_known >= MIN_ROWS else ""
        return (
            f"The table has {known}{copies}, and any count would be a guess. "
            f"Label at least {MIN_ROWS} different ones; 50 or more give a useful range."
        )
    if (hidden := findings.hidden) is None:
        return (
            f"The {known} scored no higher than luck would allow, so any list would be a guess. "
            "Check the label column, add columns that bear on it, or label more positives."
        )
    if n_flagged == 0:
        return "No row is flagged."
    flagged = f"{count(n_flagged, 'row')} {'is' if n_flagged == 1 else 'are'} flagged."
    if hidden.estimate == 0:
        return f"{flagged} Expect no positives among them."
    quality = hidden.quality(n_flagged)
    return (
        f"{flagged} Expect {percent(quality.precision)} of them to be positive, and the list to "
        f"hold {percent(quality.recall)} of the hidden positives."
    )


def caution(findings: Findings) -> str:
    """Return a reason to doubt the estimates, if the range shows one."""
    hidden = findings.hidden
    if hidden is None or hidden.estimate == 0 or hidden.high <= WIDE_RANGE * hidden.low:
        return ""
    if hidden.low == 0:
        return "There may be none at all: a few negatives that resemble positives look the same."
    return (
        "The range is wide, because the classes overlap or few positives are known. If the true "
        "count is near its low end, the list is much less precise than estimated."
    )
