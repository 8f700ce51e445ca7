"""What every drawing in the browser is sent: the theme."""

from pu_core.studies import theme
from pu_core.studies.dots import score_range
from pu_core.studies.packing import pack_flags, pack_floats

__all__ = ["THEME", "pack_flags", "pack_floats", "score_range"]

THEME = {
    "positive": theme.POSITIVE,
    "negative": theme.NEGATIVE,
    "unlabelled": theme.UNLABELLED,
    "learner": theme.LEARNER,
    "highlight": theme.HIGHLIGHT,
    "guide": theme.GUIDE,
    "band": theme.BAND,
    "series": theme.SERIES,
    "symbols": theme.SYMBOLS,
    "ruleColours": theme.RULE_COLOURS,
    "ruleDashes": theme.RULE_DASHES,
    "plotlyConfig": theme.PLOTLY_CONFIG,
}
