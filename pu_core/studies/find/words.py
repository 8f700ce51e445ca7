"""The findings in plain sentences, the same on the page, in the terminal and in the report."""

from collections.abc import Iterator, Sequence

from pu_core.counting.prior import Hidden
from pu_core.studies.code import Program
from pu_core.studies.find.conclusion import Conclusion
from pu_core.studies.find.counting import CHECKS, ONLY_YES, REVIEWS
from pu_core.studies.find.coverage import MIN_ANSWERS
from pu_core.studies.find.search import MIN_ROWS
from pu_core.studies.folds import too_few_groups
from pu_core.studies.scored import identifier_of
from pu_core.tables.messages import Note, count, listing, quote
from pu_core.tables.task import NewRows

RANKING = "a logistic model and a random forest, averaged"
NO_ANSWER = "no answer. Write yes or no under “pu_checked”, and save the file."
PROGRESS_CAPTION = (
    "Positives found against rows reviewed. The dashed line is what the likeliest rows should "
    "yield, and after a random draw a band shows the range of the positives in all."
)
WIDE_RANGE = 2.5  # high ÷ low
_ASSUMPTION = (
    "if the known positives are a random sample of all positives. It can be several times too low "
    "if the obvious cases were labelled first, and too high if some negatives look like positives."
)
_REFUSALS = {
    "too_few_positives": "Too few positives to learn from.",
    "no_signal": "No signal: nothing here tells the known positives from the other rows.",
}


def percent(share: float) -> str:
    """Return an estimate as a percentage, without rounding it up to a perfect one."""
    return "over 99%" if share >= 0.995 else f"{share:.0%}"


def headline(findings: Conclusion) -> str:
    """Return the list or, once there are answers, what was found and what is left."""
    found, left = f"{findings.n_confirmed:,} found", findings.left
    if left is None:
        return f"{found}. " * (findings.n_answered > 0) + _REFUSALS[findings.verdict]
    if not findings.n_answered:
        return f"{findings.n_unlabelled:,} unlabelled rows, ranked: review the likeliest first."
    if not findings.n_unchecked:
        return f"{found}, and none left: every row was checked."
    if findings.count.bounded:
        return f"{found}; between {left.low:,} and {left.high:,} left."
    doubt = ", as a guess" if findings.count.is_guess else ", if the known ones are typical"
    doubt *= findings.basis == "assumption"
    if left.estimate == 0:
        return f"{found}; up to about {left.high or 1:,} left{doubt}."
    return f"{found}; about {left.estimate:,} left ({_range(left)}){doubt}."


def footing(findings: Conclusion) -> str:
    """Return the head of the list, or what the count rests on."""
    if findings.hidden is None or not findings.n_unchecked:
        return ""
    if not findings.n_answered:
        table, rows = findings.search.task.table, findings.listed[:5]
        names = {}
        if name := findings.search.task.key or identifier_of(table):
            names = dict.fromkeys(table.written(name).iloc[rows].dropna())
        if len(names) == len(rows):  # An identifier may be blank, or shared by several rows.
            return f"At the top are {listing([*names])}."
        return f"At the top are rows {', '.join(map(str, table.row_numbers[rows]))} of the file."
    text = f"Of {findings.n_unlabelled:,} unlabelled rows, {findings.n_answered:,} "
    text += f"{'is' if findings.n_answered == 1 else 'are'} answered. What is left "
    if findings.count.is_guess:
        return text + "is a rough guess from the answers so far, until rows are drawn at random."
    if findings.basis == "assumption":
        return f"{text}holds only {_ASSUMPTION}"
    text += f"goes by {count(findings.count.n_drawn, 'check')} drawn at random, with a 90% range."
    if findings.assumed and not findings.count.contradicted:
        text += f" {_assuming(findings.assumed)}, which the checks do not rule out."
    return text


def first_guess(findings: Conclusion) -> str:
    """Return the count before any answer, with both of its risks."""
    if findings.n_answered or (hidden := findings.hidden) is None:
        return ""
    guess = f"about {hidden.estimate:,} ({_range(hidden)})"
    guess = guess if hidden.estimate else f"up to {hidden.high or 1:,}"
    return f"A first guess at the hidden positives is {guess}, {_ASSUMPTION}"


def refusal(findings: Conclusion) -> str:
    """Return why the rows were not ranked, and what to do about it."""
    known = count(findings.n_known, "known positive")
    known += f" and {findings.n_confirmed:,} confirmed" * (findings.n_confirmed > 0)
    if findings.verdict == "too_few_positives" and len(findings.search.reopened):
        return (
            f"The search has {known} from before the earlier one, and needs {MIN_ROWS}. If this "
            "file holds flagged rows alone, give it as a checked sheet beside the whole table."
        )
    task, few = findings.search.task, findings.search.few_groups
    if few is not None and task.groups:
        which = "known positives" if findings.n_known < findings.n_unlabelled else "rows to search"
        return too_few_groups(task, few, f"The {which}")
    if findings.verdict == "too_few_positives":
        copies = ", nearly all copies of each other" if findings.n_known >= MIN_ROWS else ""
        return (
            f"The search has {known}{copies}, and any list would be a guess. "
            f"It needs {MIN_ROWS} different ones: label more, or find them in a random draw."
        )
    return (
        f"The {known} scored no higher than luck would allow, so any list would be a guess. "
        "Check the label column, add columns that bear on it, or label more positives."
    )


def advice(findings: Conclusion, n_flagged: int) -> str:
    """Return what the top ``n_flagged`` rows will yield, or what to do about a refusal."""
    if findings.verdict != "ok" or (hidden := findings.hidden) is None:
        return refusal(findings)
    confirmed, more = findings.n_confirmed, n_flagged - findings.n_confirmed
    if not more:
        return (
            f"The {confirmed:,} confirmed are flagged, and no other row."
            if confirmed
            else ("No row is flagged.")
        )
    flagged = f"{count(more, 'row')} {'is' if more == 1 else 'are'} flagged"
    flagged += f" beside the {confirmed:,} confirmed." if confirmed else "."
    if not (found := round(hidden.found[n_flagged]) - confirmed):
        return f"{flagged} {_expect(findings)} hardly any to be positive."
    recall = percent(hidden.quality(n_flagged).recall)
    held = f", and the list to hold {recall} of the hidden positives"
    return (
        f"{flagged} {_expect(findings)} about {found:,} of these {more:,} to be positive"
        f"{'' if findings.count.is_guess else held}."
    )


def promise(findings: Conclusion, n: int) -> str:
    """Return what the next ``n`` rows should yield. Before any answer, nothing is promised."""
    if findings.n_answered < MIN_ANSWERS or findings.verdict != "ok" or not (left := findings.left):
        return ""
    n = min(n, findings.n_unchecked)
    some = f"about {found:,}" if (found := round(left.found[n])) else "hardly any"
    return f"Expect {some} of the next {n:,} to be positive."


def _expect(findings: Conclusion) -> str:
    assumes = findings.basis == "assumption" and not findings.count.is_guess
    return "On the same assumption, expect" if assumes else "Expect"


def next_step(findings: Conclusion) -> str:
    """Return the two steps, and what each is for."""
    if not findings.n_unchecked:
        return ""
    review = f"To find positives, review the likeliest rows. {promise(findings, REVIEWS)}".strip()
    return f"{review * (findings.verdict == 'ok')} {why_draw(findings)}".strip()


def why_draw(findings: Conclusion) -> str:
    if findings.n_uncovered:
        return f"To count the {findings.n_uncovered:,} added rows too, check a draw from them."
    if more := findings.more_checks:
        return f"About {float(f'{more:.2g}'):,.0f} more random checks would halve the range."
    rows = f"{CHECKS} rows drawn at random" if findings.n_unchecked > CHECKS else "all the rows"
    return f"To count what is left, with no assumption, check {rows}."


def drawing(findings: Conclusion) -> str:
    """Return how the answered rows were chosen."""
    parts, rounds = [], findings.count.rounds
    for one in rounds:
        drawn, answers = len(one.lines), one.lines.answer
        when = one.stamp and f" from {one.stamp.n_rows:,} after {count(one.stamp.after, 'answer')}"
        parts.append(
            f"{count(one.stamp.n_lines if one.stamp else drawn, 'row')} were drawn{when or ''}: "
            f"{answers.count():,} answered, {answers.sum():,.0f} positive."
        )
    if rounds:
        parts.append(
            "A draw is random, with known chances that rise with the score, and each answer stands "
            "for as many rows as its chance implies. Positives found later come off its count."
        )
    if picked := findings.checks.answer[findings.checks.chance.isna()].count():
        parts.append(f"Answers to rows that were not drawn ({picked:,}) stand for no others.")
    return " ".join(parts)


def setting(findings: Conclusion) -> str:
    """Return which rows were taken for what."""
    task = findings.search.task
    text = f"The known positives are {count(findings.n_known, 'row')} {task.known_as}."
    if negatives := int(task.known_negative.sum()):
        text += (
            f" Known negatives ({quote(task.negative)}, {count(negatives, 'row')}) are left out."
        )
    return f"{text} {task.groups.rule}" if task.groups else text


def driving(findings: Conclusion) -> str:
    columns = ", ".join(f"{d.column} ({d.direction})" for d in findings.drivers[:5])
    return columns and f"Columns that drive the score: {columns}."


def aim(findings: Conclusion) -> str:
    if findings.miss_cost is None:
        return "The suggested cut-off has the best estimated F1."
    return (
        "The suggested cut-off has the least estimated cost, with a miss costing "
        f"{findings.miss_cost:g} false alarms."
    )


def ranking(findings: Conclusion, n_flagged: int) -> str:
    cut = aim(findings) if n_flagged == findings.n_flagged else "The cut-off was typed in."
    learnt = ", which have learnt from every answer" * (findings.n_answered > 0)
    return f"Rows are ranked by {RANKING}{learnt}. {cut}" * (findings.verdict == "ok")


def snippet(
    findings: Conclusion, n_flagged: int, new: NewRows | None, sheets: Sequence[str]
) -> str:
    program = Program(findings.search.task, "find_positives")
    options = {"checked": list(sheets) or None, "miss_cost": findings.miss_cost}
    program.call("findings", "find_positives", "task", **options)
    program.lines.append("print(findings)")
    program.call("rows", "findings.to_frame", str(n_flagged) * (n_flagged != findings.n_flagged))
    if new:
        program.call("scored", "findings.predict", program.reading(new.table, "new"))
    return str(program)


def doubts(findings: Conclusion) -> list[Note]:
    """Return the warnings that belong beside the headline."""
    found = [*_about_checks(findings), *_about_changes(findings)]
    if findings.basis == "assumption" and not findings.count.is_guess:
        found += _about_the_assumption(findings)
    return [Note(text, warning=True) for text in found]


def _about_checks(findings: Conclusion) -> Iterator[str]:
    counted = findings.count
    if counted.contradicted and findings.assumed:
        yield (f"{_assuming(findings.assumed)}. The answers contradict that, so go by them.")
    if findings.n_blank_sheets:
        yield f"{count(findings.n_blank_sheets, 'sheet')} came back with {NO_ANSWER}"
    if counted.selective:
        how = (
            "A sheet has only yes for an answer. If a blank or missing row means no, write no."
            if counted.selective == ONLY_YES
            else "Part of a sheet is blank or missing, and not at random: the answered rows go by "
            f"{quote(counted.selective)}. Finish it."
        )
        yield f"{how} Until then, " + (
            "the range allows for any answer to the rest."
            if counted.bounded
            else "its answers count for those rows alone."
        )


def _about_changes(findings: Conclusion) -> Iterator[str]:
    """What has become of the table, and of the answers, since the sheets were made."""
    answered = findings.checks.dropna(subset="answer")
    if added := findings.n_uncovered:
        about = "" if all(one.stamp for one in findings.count.rounds) else "About "
        yield (
            f"{about}{count(added, 'row')} had no chance of being drawn, and the count leaves them "
            "out: they were added since the draw, or answered on a sheet that is not here. The "
            "next draw is from them."
        )
    if len(gone := answered[answered.row < 0]):
        drawn = gone.dropna(subset="chance").answer
        yield (
            f"The table does not have the rows of {count(len(gone), 'answer')}, "
            f"{gone.answer.sum():,.0f} of them yes, so these are left out."
        ) + (
            " If rows were removed for being positive, the count is too low: keep and label them."
            * bool(drawn.mean() > 0.5)
        )
    if findings.n_corrected:
        yield f"Sheets disagree about {count(findings.n_corrected, 'row')}. The last given stands."
    if reopened := len(findings.search.reopened):
        yield (
            f"Labels were added to {count(reopened, 'row')} after an earlier search. They count "
            "as answers, and not as typical positives. If a sheet says otherwise, it stands."
        )


def _about_the_assumption(findings: Conclusion) -> Iterator[str]:
    task, assumed = findings.search.task, findings.search.assumed
    if not findings.n_answered and "pu_checked" in task.table.head(0):
        yield "The table's column “pu_checked” is not used. Give the file as a checked sheet too."
    if assumed is None:
        return
    if task.known_negative.any():
        yield (
            "Known negatives suggest that the labels come from a reviewed list, and not from a "
            "random sample. The first guess may then be far too high, or too low."
        )
    if assumed.low == 0:
        yield (
            "The top of the ranking is nearly all known positives. Either few are left to find, or "
            "the likeliest rows were labelled first and many are. Only checks can tell which."
        )
    elif assumed.high > WIDE_RANGE * assumed.low:
        yield (
            "The range is wide, because the classes overlap or few positives are known. If the "
            "true count is near its low end, the list is much less precise than estimated."
        )


def _assuming(assumed: Hidden) -> str:
    total = f"{assumed.estimate:,} in all ({_range(assumed)})"
    return f"Taking the known positives for a random sample gives {total}"


def _range(hidden: Hidden) -> str:
    return f"{hidden.low:,} to {hidden.high:,}"
