"""Writes an answer as text and as HTML, for a terminal, a notebook or a report."""

from html import escape

import pandas as pd

from pu_core.studies.answer import Answer, LivePicture
from pu_core.studies.offline import offline_html, read


def as_text(answer: Answer) -> str:
    warnings = (f"Warning: {warning}" for warning in answer.warnings)
    parts = answer.lead, *warnings, *answer.details, table_text(answer.scores)
    return "\n".join(filter(None, parts))


def table_text(frame: pd.DataFrame | None) -> str:
    """Set the first column to the left and the others to the right."""
    if frame is None:
        return ""
    lines = [list(frame.columns), *frame.to_numpy().tolist()]
    first, *others = (max(map(len, cells)) for cells in zip(*lines, strict=True))
    form = "  ".join([f"{{:<{first}}}", *(f"{{:>{width}}}" for width in others)])
    return "\n".join(form.format(*line) for line in lines)


def as_html(answer: Answer) -> str:
    """Return a notebook's view: the verdict, any live picture, and the scores or the first rows."""
    table = answer.rows.top(5, brief=True) if answer.scores is None else answer.scores
    frame = _framed(answer.picture, answer.title) if answer.picture else ""
    return summary_html(answer) + frame + paragraphs(*answer.details) + table_html(table)


def _framed(picture: LivePicture, title: str) -> str:
    """Return the picture in a frame, whose scripts and styles cannot reach the notebook."""
    body = f"<main>{picture_html(picture)}</main>"
    page = offline_html(title, body, picture.data(False), [picture.name])
    return (
        f'<iframe title="{escape(title)}" sandbox="allow-scripts allow-downloads" '
        f'style="width: 100%; height: 42rem; border: 0" srcdoc="{escape(page)}"></iframe>'
    )


def picture_html(picture: LivePicture) -> str:
    return read(f"{picture.name}/{picture.name}.html")


def summary_html(answer: Answer) -> str:
    """Return the headline in bold, and each warning under it."""
    warnings = (element("blockquote", f"Warning: {warning}") for warning in answer.warnings)
    lead = f"<p>{element('strong', answer.headline)} {escape(answer.support)}</p>"
    return lead + "".join(warnings)


def element(tag: str, text: object) -> str:
    return f"<{tag}>{escape(str(text))}</{tag}>"


def paragraphs(*texts: str) -> str:
    return "".join(element("p", text) for text in texts if text)


def table_html(frame: pd.DataFrame | None) -> str:
    if frame is None or frame.empty:
        return ""
    rows = ["".join(element("th", name) for name in frame.columns)]
    rows += ["".join(element("td", cell) for cell in row) for row in frame.to_numpy(object)]
    head, *body = (f"<tr>{row}</tr>" for row in rows)
    return f"<table><thead>{head}</thead><tbody>{''.join(body)}</tbody></table>"
