"""The report: one offline file with an answer, its live picture and what it rests on."""

from datetime import date

from pu_core.studies.answer import Answer
from pu_core.studies.display import element, paragraphs, picture_html, summary_html, table_html
from pu_core.studies.offline import offline_html
from pu_core.studies.scored import HEADINGS, ROWS_LISTED, ScoredRows


def html_report(answer: Answer, cells: bool = False) -> bytes:
    """Return the report of an answer, as the bytes of an HTML file.

    Its picture holds the scores and classes of the rows that it draws. With ``cells`` it holds
    their cells too. An answer with no live picture gets its chart and its list of rows.
    """
    answer = answer.whole()
    body = f"<main>{report_body(answer, cells)}</main>"
    if answer.picture:
        page = offline_html(answer.title, body, answer.picture.data(cells), [answer.picture.name])
    else:
        figure = answer.figure and answer.figure().update_layout(template=None).to_json()
        page = offline_html(answer.title, body, {"figure": figure, "alt": answer.caption}, [])
    return page.encode(errors="replace")


def report_body(answer: Answer, cells: bool) -> str:
    """Return the report's words round the place for its picture. The lesson shows the same."""
    chart = '<figure class="chart"></figure>' if answer.figure else ""
    parts = [
        element("h1", answer.title),
        summary_html(answer),
        picture_html(answer.picture) if answer.picture else chart,
        paragraphs(*answer.caption.split("\n\n"), *answer.details, answer.afterword()),
        table_html(answer.scores),
        element("h2", "What it rests on"),
        paragraphs(*answer.basis, " ".join(answer.remarks)),
        element("h2", "What this file holds"),
        paragraphs(f"{_contents(answer, cells)} Made with PU Lab on {date.today():%Y-%m-%d}."),
        element("h2", "How to repeat it"),
        element("p", "With PU Lab installed, run this Python in the folder that holds the files."),
        element("pre", answer.code),
    ]
    if answer.new_rows:
        parts += [element("h2", "The new rows"), _rows(answer.new_rows, not answer.picture)]
    if not answer.picture:
        parts += [element("h2", f"The rows of {answer.rows.table.title}"), _rows(answer.rows, True)]
    return f"<article>{''.join(parts)}</article>"


def _contents(answer: Answer, cells: bool) -> str:
    """Say how much of the table the file holds, for whoever passes it on."""
    if not answer.picture:
        return "Of the table, this file holds the columns' names and the rows that it lists."
    if cells:
        return "This file holds the table's rows: their names, scores and classes, and their cells."
    return (
        "Of the table, this file holds the columns' names, the rows' scores and classes, and "
        "counts of rows by value. It holds no cells but those of the few rows that it lists."
    )


def _rows(rows: ScoredRows, listed: bool) -> str:
    if not listed:
        return element("p", rows.summary)
    if len(top := rows.top(ROWS_LISTED, brief=True)):
        top["pu_score"] = top["pu_score"].map("{:.3f}".format)
    table = table_html(top.fillna("").rename(columns=HEADINGS))
    return element("p", f"{rows.summary} {rows.about_list}") + table
