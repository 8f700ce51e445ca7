from copy import deepcopy

import pytest
import streamlit as st

from pages.kit.server import jobs
from pages.papers import findings
from pu_core.studies.papers import results, runner


def text_of(page):
    assert not page.exception
    return [element.value for element in page.markdown]


def test_the_findings_answer_from_the_results():
    pmpu, density = deepcopy(results.stored("pmpu")), deepcopy(results.stored("density"))
    no, yes = "does not hold", "holds"
    assert [verdict for verdict, _ in findings.of_pmpu(pmpu).answers.values()] == [yes, no, no]
    assert [verdict for verdict, _ in findings.of_density(density).answers.values()] == [
        yes,
        no,
        yes,
    ]
    for row in (row for record in pmpu.values() for row in record.get("summary", ())):
        row["last"] = row["first"] + 2
    *_, (verdict, evidence) = findings.of_pmpu(pmpu).answers.values()
    assert verdict == yes and "by 2 points" in evidence


@pytest.mark.parametrize(
    ("number", "tab"), list(enumerate(["PMPU: experiments", "PMPU: theorems", "C+ and C−"]))
)
def test_every_claim_that_was_run_opens_to_its_checks(open_page, number, tab):
    page = open_page("papers")
    opened = {f"claim_{number}_{row}": True for row in range(30)}
    for key, value in (opened | {"claims": tab, "density_figures": True}).items():
        page.session_state[key] = value
    page.session_state["pmpu_figures"] = number == 0
    page.run()
    assert not page.exception
    judged = [row for row in page.expander if "not run]" not in row.label]
    assert len(judged) > 5
    assert all(row.table and row.get("bidi_component") for row in judged)


def test_the_rerun_is_done_once_reports_a_difference_and_outlasts_a_click(open_page, monkeypatch):
    asked = []

    def rerun(paper, name, *rest):
        asked.append(name)
        record = deepcopy(results.stored(paper)[name])
        if name == "toys":
            record["runs"][1]["lines"][0]["y"][0] += 0.5
        return record

    monkeypatch.setattr(runner, "run_dataset", rerun)
    # A worker process would not see the stand-in.
    monkeypatch.setattr(jobs, "in_worker", lambda work, *inputs, **options: work(*inputs))
    try:
        for page in open_page("papers"), open_page("papers"):
            page.button[0].click().run()
            page.session_state["claim_0_0"] = True
            shown = "\n".join(text_of(page.run()))
            assert "differ from the stored ones by up to 0.5. 8 of 9 verdicts" in shown
            assert shown.count("every figure is as stored") == 4
    finally:
        st.cache_resource.clear()
    assert len(asked) == 5
