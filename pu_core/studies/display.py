"""An answer as HTML, for a notebook or a report. Every piece of text is escaped here."""

from collections.abc import Iterable
from html import escape

import pandas as pd


def element(tag: str, text: object) -> str:
    return f"<{tag}>{escape(str(text))}</{tag}>"


def table_html(frame: pd.DataFrame | None) -> str:
    if frame is None:
        return ""
    rows = ["".join(element("th", name) for name in frame.columns)]
    rows += ["".join(element("td", cell) for cell in row) for row in frame.to_numpy(object)]
    head, *body = (f"<tr>{row}</tr>" for row in rows)
    return f"<table><thead>{head}</thead><tbody>{''.join(body)}</tbody></table>"


def summary_html(answer: str, warnings: Iterable[str], frame: pd.DataFrame | None = None) -> str:
    """The answer in bold, each warning under it, and a table of text."""
    cautions = "".join(element("blockquote", f"Warning: {warning}") for warning in warnings)
    return f"<p>{element('strong', answer)}</p>{cautions}{table_html(frame)}"
