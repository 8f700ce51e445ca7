"""The theorems of Gong et al., and what they say of them, judged on the Gaussian toys."""

from collections.abc import Callable
from itertools import pairwise

from pu_core.studies.papers.claims import Chart, Check, Claim, Series, span
from pu_core.studies.papers.results import Records
from pu_core.studies.papers.theory import START_DEGREES, Lines

_ANGLE = "Angle from the true direction (°)"
_ERROR = "Error (°)"


def claims(records: Records) -> list[Claim]:
    runs = records["toys"]["runs"] if "toys" in records else []
    found = {run["experiment"]: run["lines"] for run in runs}
    return [
        *_whole_runs(lambda name: found.get(name, [])),
        *_single_steps(lambda name: found.get(name, [])),
        Claim(
            "Sums of random matrices stay near their mean (Bernstein's inequality).",
            "Lemma 1",
            "a textbook result",
            "The paper quotes it from Tropp (2015) as a tool; it says nothing about PMPU.",
        ),
        Claim(
            "PMPU also solves regression.",
            "Abstract",
            "no algorithm or experiment",
            "The paper gives no algorithm for regression, so there is nothing to run.",
        ),
    ]


def _whole_runs(lines: Callable[[str], Lines]) -> list[Claim]:
    paths, starts, sizes = lines("convergence"), lines("any_start"), lines("sample_size")
    plain, gapped = paths[:1], paths[1:]
    path_chart = _chart(paths, "Iteration", _ERROR, log_y=True)
    stuck = [Check("No margin", p["y"][-1], p["y"][-1] >= 0.9 * p["y"][0]) for p in plain]
    ends = [Check(_tau(p), p["y"][-1], p["y"][-1] < 1) for p in gapped]
    faster = [
        Check(
            f"{_tau(wide)} against {narrow['tau']:g}", wide["y"][5], wide["y"][5] < narrow["y"][5]
        )
        for narrow, wide in pairwise(gapped)
    ]
    anywhere = _each_point(starts, "from {}°", lambda error: error < 1)
    fewer = [
        Check(f"{_tau(wide)} against {narrow['tau']:g}, {n:,} rows", error, error < other)
        for narrow, wide in pairwise(sizes)
        for n, error, other in zip(wide["x"], wide["y"], narrow["y"], strict=True)
    ]
    return [
        Claim(
            "With no margin between the classes, iterating does not improve the boundary.",
            "Figure 1a",
            "“hardly better”",
            "Error after 30 iterations, in degrees. Passes if 90% or more of the first is left.",
            span(stuck, f"{START_DEGREES}° off becomes {{}}°", ".0f"),
            stuck,
            path_chart,
        ),
        Claim(
            "With a margin τ, the error dies away geometrically.",
            "Equation 2",
            "at most (3γ)ᵗ of the first error, for τ large enough",
            "Error after 30 iterations, in degrees. Passes if under 1°.",
            span(ends, f"{START_DEGREES}° off becomes {{}}°", ".2f"),
            ends,
            path_chart,
        ),
        Claim(
            "A wider margin converges faster.",
            "Equation 2",
            "γ of order exp(−τ²)",
            "Error after 5 iterations, in degrees. Passes if below that of the narrower margin.",
            span(faster, "{}° left after 5 iterations", ".1f"),
            faster,
            path_chart,
        ),
        Claim(
            "It converges from any start.",
            "After equation 2",
            "“globally”",
            "Error after 30 iterations, in degrees. Passes if under 1°.",
            span(anywhere, "ends {}° off", ".2f"),
            anywhere,
            _chart(starts, "Starting angle (°)", "Final error (°)", log_y=True),
        ),
        Claim(
            "A wider margin needs fewer rows.",
            "After Theorem 2",
            "rows of order d·exp(−τ²)/ε²",
            "Final error in degrees. Passes if below that of the narrower margin on as many rows.",
            span(fewer, "ends {}° off", ".2f"),
            fewer,
            _chart(sizes, "Unlabelled rows", "Final error (°)", log_x=True, log_y=True),
        ),
    ]


def _single_steps(lines: Callable[[str], Lines]) -> list[Claim]:
    shrinks = _each_point(lines("theorem_1"), "from {}°", lambda factor: factor < 1)
    normalised = _each_point(lines("proposition_1"), "from {}°", lambda factor: factor <= 3)
    aligned = _each_point(lines("lemma_2"), "{}° off", lambda gap: gap < 0.01)
    isometry = [
        Check(
            f"{_tau(line)}, {line['x'][-1]:,} rows", line["y"][-1], line["y"][-1] < line["y"][0] / 3
        )
        for line in lines("theorem_2")
    ]
    return [
        Claim(
            "One update shrinks the error by a factor γ.",
            "Theorem 1",
            "γ = C·exp(−cτ²), constants not given",
            "Distance to the true direction after one update ÷ before. Passes if under 1.",
            span(shrinks, "γ from {}", ".2f"),
            shrinks,
            _chart(lines("theorem_1"), _ANGLE, "Error after ÷ before"),
        ),
        Claim(
            "Scaling the result to unit length at most triples its error.",
            "Proposition 1",
            "× 3 at most",
            "Distance to the true direction after scaling ÷ before. Passes if 3 or less.",
            span(normalised, "× {}", ".2f"),
            normalised,
            _chart(lines("proposition_1"), _ANGLE, "Error after scaling ÷ before"),
        ),
        Claim(
            "For every direction w, the mean of sign(x·w)·x is λ·w.",
            "Lemma 2",
            "an equality",
            "Distance between the two sides. Passes if under 0.01, which allows for sampling. "
            "The truncated cloud is symmetric only about the true direction.",
            span(aligned, "the sides are {} apart", ".3f"),
            aligned,
            _chart(lines("lemma_2"), _ANGLE, "Distance between the two sides"),
        ),
        Claim(
            "With enough rows, that mean keeps the distance between two directions to any ε.",
            "Theorem 2",
            "ε shrinks as 1/√rows",
            "The ε needed for two directions 20° apart. Passes if a hundred times the rows cut "
            "it to a third or less; the theorem implies a tenth.",
            span(isometry, "ε is {} on the largest sample", ".3f"),
            isometry,
            _chart(lines("theorem_2"), "Rows", "ε needed", log_x=True, log_y=True),
        ),
    ]


def _tau(line: dict) -> str:
    return f"τ = {line['tau']:g}"


def _each_point(lines: Lines, case: str, passes: Callable[[float], bool]) -> list[Check]:
    return [
        Check(f"{_tau(line)}, {case.format(x)}", y, passes(y))
        for line in lines
        for x, y in zip(line["x"], line["y"], strict=True)
    ]


def _chart(
    lines: Lines, x_title: str, y_title: str, log_x: bool = False, log_y: bool = False
) -> Chart:
    series = [Series(_tau(line), line["x"], line["y"]) for line in lines]
    return Chart(x_title, y_title, {"Gaussian toys": series}, log_x=log_x, log_y=log_y)
