"""The results file: one JSON object a paper, with an independent record for each data set."""

import json
import math
from functools import cache
from pathlib import Path
from typing import Any

from pu_core.errors import InputError
from pu_core.plumbing.paths import DATA
from pu_core.plumbing.saving import save
from pu_core.studies.papers.datasets import CATALOGUE

FORMAT = 1
Record = dict[str, Any]
Records = dict[str, Record]

# What Gong et al. report, by data set. It is shown beside our results and never stands in for them.
PUBLISHED = json.loads((DATA / "papers" / "published.json").read_bytes())["datasets"]


@cache
def stored(paper: str) -> Records:
    """Return the full results that ship with the package. Callers must not change them."""
    return read(DATA / "papers" / f"{paper}.json", paper)


def not_run(paper: str, records: Records) -> list[str]:
    """Return the names of the paper's data sets that ``records`` lacks."""
    return [name for name in CATALOGUE[paper] if name not in records]


def read(path: Path, paper: str) -> Records:
    """Return the records in ``path``, or none if it does not exist yet."""
    try:
        content = json.loads(path.read_bytes())
    except FileNotFoundError:
        return {}
    except OSError as error:
        raise InputError(f"Cannot read {path} ({error.strerror}). Name another file.") from error
    except ValueError:
        content = None
    match content:
        case {"format": form, "paper": name, "datasets": dict()} if (form, name) == (FORMAT, paper):
            return content["datasets"]
    raise InputError(
        f"{path} exists and is not a file of {paper} results in format {FORMAT}. "
        "Name another file, or delete that one."
    )


def add(path: Path, paper: str, records: Records) -> None:
    """Put ``records`` in the file, keeping the other data sets that it holds."""
    merged = dict(sorted((read(path, paper) | records).items()))
    content = {"format": FORMAT, "paper": paper, "not_run": not_run(paper, merged)}
    content["datasets"] = merged
    save(path, json.dumps(content, separators=(",", ":")).encode() + b"\n")


def largest_difference(ours: Any, theirs: Any) -> float:
    """Return the widest gap between matching numbers in two runs: infinite if they do not match."""
    match ours, theirs:
        case dict(), dict() if ours.keys() == theirs.keys():
            return largest_difference([*ours.values()], [theirs[key] for key in ours])
        case list(), list() if len(ours) == len(theirs):
            return max(map(largest_difference, ours, theirs), default=0.0)
        case int() | float(), int() | float() if math.isfinite(ours - theirs):
            return abs(ours - theirs)
    return 0.0 if ours == theirs else math.inf
