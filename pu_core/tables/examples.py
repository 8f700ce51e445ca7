"""The tables that pages open on: generated ones in data/examples, and scikit-learn's."""

from dataclasses import dataclass

from pu_core.errors import InputError
from pu_core.plumbing.paths import DATA
from pu_core.tables.messages import listing, quote

PREFIX = "example:"


@dataclass(frozen=True)
class Example:
    title: str
    about: str
    label: str
    positive: str


EXAMPLES = {
    "churn": Example(
        "Customer churn", "Generated. Few customers leave: which ones?", "churned", "yes"
    ),
    "machines": Example(
        "Machine faults (two features)",
        "Generated. With two measurements, boundaries can be drawn exactly.",
        "fault",
        "yes",
    ),
    "claims": Example(
        "Insurance claims (1 or blank)",
        "Generated. Some frauds are confirmed; the other claims were never checked.",
        "confirmed_fraud",
        "1",
    ),
    "reviews": Example(
        "Product reviews (free text)",
        "Generated. Some reviews are known to report a hazard; the others were never read.",
        "confirmed_hazard",
        "1",
    ),
    "breast-cancer": Example(
        "Breast cancer",
        "Cell measurements by Wolberg, Street and Mangasarian, from scikit-learn.",
        "class",
        "malignant",
    ),
    "wine": Example(
        "Wine", "Three cultivars, by Forina et al., from scikit-learn.", "class", "class_2"
    ),
    "digits": Example(
        "Handwritten digits",
        "8 × 8 images by Alpaydin and Kaynak, from scikit-learn.",
        "class",
        "8",
    ),
}


def content(name: str) -> bytes:
    """An example as CSV, so that it is read like any other file."""
    if name not in EXAMPLES:
        raise InputError(f"There is no example {quote(name)}. Choose from {listing([*EXAMPLES])}.")
    if (generated := DATA / "examples" / f"{name}.csv").exists():
        return generated.read_bytes()
    from sklearn import datasets  # Slow to import, and rarely needed.

    bunch = getattr(datasets, f"load_{name.replace('-', '_')}")(as_frame=True)
    frame = bunch.data.assign(**{"class": bunch.target_names[bunch.target]})
    return frame.to_csv(index=False).encode()
