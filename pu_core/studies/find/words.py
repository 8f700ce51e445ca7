"""A conclusion in plain sentences, the same on the page, in the terminal and in the report."""

from collections.abc import Iterator

from pu_core.counting.prior import Hidden
from pu_core.studies.find.answers import unmatched
from pu_core.studies.find.conclusion import CHECKS, MIN_ANSWERS, ONLY_YES, REVIEWS, Conclusion
from pu_core.studies.find.search import MIN_ROWS
from pu_core.studies.folds import too_few_groups
from pu_core.tables.messages import Note, count, quote

NO_ANSWER = "no answer. Write yes or no under “pu_checked”, and save the file."
PROGRESS_CAPTION = (
    "Positives found against rows reviewed. The dashed line is what the likeliest rows may "
    "yield, and after a random draw a band shows the range of the positives in all."
)
_ASSUMPTION = (
    "if the known positives are a random sample of all positives. It can be several times too low "
    "if the obvious cases were labelled first, and too high if some negatives look like positives."
)


def percent(share: float) -> str:
    """Return an estimate as a percentage, without rounding it up to a perfect one."""
    return "over 99%" if share >= 0.995 else f"{share:.0%}"


def headline(result: Conclusion) -> str:
    """Return the list or, once there are answers, what was found and what is left."""
    found, left = f"{result.n_found:,} found", result.left
    if left is None:
        reason = "Too few positives to learn from."
        if result.search.verdict == "no_signal":
            reason = "No signal: nothing here tells the known positives from the other rows."
        return f"{found}. {reason}" if result.n_answered else reason
    if not result.n_answered:
        return f"{len(result.listed):,} unlabelled rows, ranked: review the likeliest first."
    if not result.n_unchecked:
        return f"{found}, and none left: every row was answered."
    if result.count.bounded:
        return f"{found}; between {left.low:,} and {left.high:,} left."
    doubt = ", if the draw still fits the table" if result.count.is_stale else ""
    if result.count.basis == "assumption":
        doubt = ", as a guess" if result.count.is_guess else ", if the known ones are typical"
    if left.estimate == 0:
        return f"{found}; up to about {left.high or 1:,} left{doubt}."
    return f"{found}; about {left.estimate:,} left ({_range(left)}){doubt}."


def support(result: Conclusion) -> str:
    """Return the first guess at the count, what the count rests on, or why there is none."""
    if (hidden := result.hidden) is None:
        return refusal(result)
    if not result.n_unchecked:
        return ""
    if not result.n_answered:
        guess = f"about {hidden.estimate:,} ({_range(hidden)})"
        guess = guess if hidden.estimate else f"up to {hidden.high or 1:,}"
        return f"A first guess at the hidden positives is {guess}, {_ASSUMPTION}"
    text = f"With {count(result.n_answered, 'row')} answered, the number left "
    if result.count.is_guess:
        return text + "is a rough guess from those, until rows are drawn at random."
    if result.count.basis == "assumption":
        return f"{text}holds only {_ASSUMPTION}"
    text += f"rests on the {result.count.n_drawn:,} drawn at random, with a 90% range."
    if result.assumed and not result.count.contradicted:
        text += f" {_assuming(result.assumed)}, which the answers do not rule out."
    return text


def refusal(result: Conclusion) -> str:
    """Return why the rows were not ranked, and what to do about it."""
    search, n_known = result.search, int(result.search.task.y.sum())
    known = count(n_known, "known positive")
    if result.n_found:
        known += f" and {result.n_found:,} confirmed"
    if search.verdict == "no_signal":
        return (
            f"The {known} scored no higher than luck would allow, so any list would be a guess. "
            "Check the label column, add columns that bear on it, or label more positives."
        )
    remedy = "Label more, or find them in a random draw."
    if len(search.reopened):
        known += " from before the earlier one"
        remedy = "If this file holds flagged rows alone, give it as a sheet beside the whole table."
    elif search.few_groups is not None and search.task.groups:
        which = "known positives" if n_known < len(result.listed) else "rows to search"
        return too_few_groups(search.task, search.few_groups, f"The {which}")
    elif n_known >= MIN_ROWS:
        known += ", nearly all copies of each other"
    return f"The search has {known}, and needs {MIN_ROWS} different ones. {remedy}"


def advice(result: Conclusion, n_flagged: int) -> str:
    """Return what the top ``n_flagged`` rows will yield, once a draw can tell."""
    if (hidden := result.hidden) is None or not result.is_ranked:
        return refusal(result) if hidden else ""
    confirmed, more = result.n_confirmed, n_flagged - result.n_confirmed
    flagged = f"the {count(more, 'unanswered row')} flagged"
    if not more:
        return "No unanswered row is flagged."
    if result.count.basis != "checks":
        return f"Only a random draw can tell how many of {flagged} are positive."
    return (
        f"Expect {_about(hidden.found[n_flagged] - confirmed)} of {flagged} to be positive, and "
        f"the list to hold {percent(hidden.quality(n_flagged).recall)} of the hidden positives."
    )


def promise(result: Conclusion) -> str:
    """Return what the next list should yield. Before any answer, nothing is promised."""
    if result.n_answered < MIN_ANSWERS or not (left := result.left):
        return ""
    n = min(REVIEWS, result.n_unchecked)
    return f"Expect {_about(left.found[n])} of the next {n:,} to be positive."


def next_step(result: Conclusion) -> str:
    """Return the two steps, and what each is for."""
    review = f"To find positives, review the likeliest rows. {promise(result)}".strip()
    steps = f"{review} {why_draw(result)}" if result.is_ranked else why_draw(result)
    return steps if result.n_unchecked else ""


def why_draw(result: Conclusion) -> str:
    if added := result.count.n_uncovered:
        return f"To count the {added:,} added rows too, check a draw from them."
    if more := result.more_checks:
        return f"About {float(f'{more:.2g}'):,.0f} more rows drawn at random would halve the range."
    rows = f"{CHECKS} rows drawn at random" if result.n_unchecked > CHECKS else "all the rows"
    return f"To count what is left, with no assumption, check {rows}."


def basis(result: Conclusion, n_flagged: int) -> tuple[str, ...]:
    """Return which rows were taken for what, and how they were drawn and ranked."""
    task = result.search.task
    parts = [f"The known positives are {count(int(task.y.sum()), 'row')} {task.known_as}."]
    if negatives := int(task.known_negative.sum()):
        parts.append(f"Known negatives ({quote(task.negative)}: {negatives:,}) are not searched.")
    if task.groups:
        parts.append(task.groups.rule)
    for one in result.count.rounds:
        parts.append(
            f"{count(one.draw.n_drawn if one.draw else len(one.lines), 'row')} were drawn at "
            f"random: {one.lines.answer.count():,} answered, {one.lines.answer.sum():,.0f} "
            "positive. Each answer stands for as many rows as its chance of being drawn implies."
        )
    if result.is_ranked:
        aim = "the best estimated F1"
        if result.miss_cost is not None:
            aim = f"the least estimated cost, where a miss costs {result.miss_cost:g} false alarms"
        threshold = f"aims at {aim}" if n_flagged == result.n_flagged else "was set by hand"
        parts.append("Rows are ranked by logistic regression + random forest.")
        parts.append(f"The threshold {threshold}.")
    if columns := ", ".join(f"{d.column} ({d.direction})" for d in result.search.drivers[:5]):
        parts.append(f"The ranking leans most on {columns}.")
    return tuple(parts)


def notes(result: Conclusion) -> tuple[Note, ...]:
    """Return the task's notes, and then the warnings that belong beside the headline."""
    return (*result.search.task.notes, *(Note(text, warning=True) for text in _doubts(result)))


def _doubts(result: Conclusion) -> Iterator[str]:
    counted, task, assumed = result.count, result.search.task, result.search.assumed
    if counted.contradicted and result.assumed:
        yield f"{_assuming(result.assumed)}. The answers contradict that, so go by them."
    if counted.selective == ONLY_YES:
        yield "A sheet has only yes for an answer. If a blank or missing row means no, write no."
    elif column := counted.selective:
        yield f"A sheet is part answered, not at random but by {quote(column)}. Finish it."
    if counted.bounded:
        yield "Until the sheet is complete, the range allows for any answer to the rest."
    if added := counted.n_uncovered:
        yield f"{count(added, 'row')} had no chance of being drawn: the count leaves out new rows."
    if counted.is_stale:
        yield (
            "The table has changed since the draw, or answers from before it are missing. The "
            "count takes today's rows to be like those that were drawn. Check a new draw."
        )
    if len(gone := unmatched(counted.lines)):
        first = f", such as {gone.source.iloc[0]}" if gone.source.iloc[0] else ""
        yield (
            f"Not applied: {count(len(gone), 'answer')} ({gone.answer.sum():,.0f} yes){first}. "
            "Their rows have left the table, have changed, or cannot be told from other rows."
        )
        if gone.answer[gone.chance.notna()].mean() > 0.5:
            yield "If rows were removed for being positive, the count is too low. Label them."
    if reopened := len(result.search.reopened):
        yield (
            f"Labels were added to {count(reopened, 'row')} after an earlier search. They count "
            "as answers, and not as typical positives. If a sheet says otherwise, it stands."
        )
    if counted.basis != "assumption" or counted.is_guess or not assumed:
        return
    if not result.n_answered and "pu_checked" in task.table.head(0):
        yield "The table's column “pu_checked” is not used. Give the file as a sheet too."
    if task.known_negative.any():
        yield (
            "Known negatives suggest that the labels come from a reviewed list, and not from a "
            "random sample. The first guess may then be far too high, or too low."
        )
    if assumed.low == 0:
        yield (
            "The top of the ranking is nearly all known positives. Either few are left to find, or "
            "the likeliest rows were labelled first and many are. Only a draw can tell which."
        )


def _assuming(assumed: Hidden) -> str:
    total = f"{assumed.estimate:,} in all ({_range(assumed)})"
    return f"Taking the known positives for a random sample gives {total}"


def _about(expected: float) -> str:
    return f"about {expected:,.0f}" if round(expected) else "hardly any"


def _range(hidden: Hidden) -> str:
    return f"{hidden.low:,} to {hidden.high:,}"
