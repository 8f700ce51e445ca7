"""Keep a user's text from being read as Markdown."""

import re

# Streamlit turns these into emoji, links or arrows even when they are escaped.
_REWRITTEN = re.compile(r":\S|www\.|\S@|<-|->|--|[<>~]=", re.IGNORECASE)


def literal(text: object) -> str:
    """Return Markdown that shows ``text`` exactly as written, on one line."""
    return " ".join(_literal_word(word) for word in str(text).split())


def _literal_word(word: str) -> str:
    if _REWRITTEN.search(word):
        fence = "`" * (1 + max(map(len, re.findall("`+", word)), default=0))
        return f"{fence} {word} {fence}"
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", word)
