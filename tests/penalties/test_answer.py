import html
import io
import pickle
import runpy
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn import config_context
from sklearn.datasets import dump_svmlight_file
from sklearn.metrics import f1_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from pu_core import PenaltyComparison, PenaltySVC, compare_penalties, make_task, read_table
from pu_core.studies.penalties.candidates import rule_label
from pu_core.studies.penalties.decision import decide
from pu_core.studies.penalties.row_lists import ROW_LISTS, row_list
from pu_core.studies.report import html_report
from tests.penalties.made_up import decided, frame, table_of, task_of


@pytest.mark.parametrize("with_test", [False, True])
def test_the_snippet_gives_the_same_numbers(tmp_path, monkeypatch, with_test):
    awkward = '**x** "it\'s" \\ <b>'
    table = frame().rename(columns={"label": awkward})
    monkeypatch.chdir(tmp_path)
    table.to_csv("my 'table'.csv", index=False)
    table[:100].to_csv("test.csv", index=False)
    upload = read_table((tmp_path / "my 'table'.csv").read_bytes(), "my 'table'.csv")
    task = make_task(upload, awkward, "yes", exclude=["b"])
    test = task.on(read_table("test.csv"), keep_seen=True) if with_test else None
    shown = compare_penalties(task, test, C=10.0, miss_cost=3.0, ratio=2.5, max_rows=250)
    (tmp_path / "snippet.py").write_text(shown.answer().code)
    names = runpy.run_path("snippet.py")
    assert repr(names["result"]) == repr(shown)
    rows = read_table("my 'table'.csv").cells
    X, ours = shown.model[0].transform(rows), shown.model[-1].estimator_
    assert names["svm"].class_weight == pytest.approx({0: ours.C_neg_, 1: ours.C_pos_}, 1e-5)
    assert list(names["model"].predict(rows)) == list(ours.predict(X))


def test_the_snippet_tells_two_files_of_one_name_apart(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    files = {"t.csv": frame(), "test-t.csv": frame(seed=1), "new-t.csv": frame(n=9, seed=2)}
    for name, rows in files.items():
        rows.to_csv(name, index=False)
    table, test, new = (table_of(rows, "t.csv") for rows in files.values())
    task = make_task(table)
    shown = compare_penalties(task, task.on(test))
    exec(shown.answer(task.new_rows(new)).code, names := {})
    assert repr(names["result"]) == repr(shown)
    assert len(names["rows"]) == 9


def test_the_snippet_reads_one_workbook_in_two_roles(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pd.ExcelWriter("book.xlsx") as book:
        frame().to_excel(book, sheet_name="old", index=False)
        frame(n=29, seed=2).to_excel(book, sheet_name="new", index=False)
    task = make_task(read_table("book.xlsx"))
    new = task.new_rows(read_table("book.xlsx", sheet="new"))
    exec(compare_penalties(task, task.on(new.table)).answer(new).code, names := {})
    assert len(names["rows"]) == 29


def test_predict_applies_the_chosen_rule_and_cut_off_and_keeps_the_index():
    rows, new = frame(), frame(n=60, seed=1).drop(columns="label").rename("id{}".format)
    result = compare_penalties(make_task(read_table(rows.rename(lambda i: -i))), miss_cost=50)
    best, untouched = result.to_dict()["best"], new.copy()
    model = make_pipeline(StandardScaler(), PenaltySVC(best["rule"]))
    f = model.fit(rows[list(new)], rows.label).decision_function(new)
    scored = result.predict(new)
    assert best["tuned"]
    kept = pickle.loads(pickle.dumps(result.model))
    assert list(kept.predict(new[["d", "c", "b", "a"]].assign(other="x"))) == list(scored.pu_flag)
    assert scored.pu_score.to_numpy() == pytest.approx(f, abs=1e-4)
    assert list(scored.pu_flag) == list(f > best["cut_off"])
    pd.testing.assert_frame_equal(scored[list(new)], untouched)
    pd.testing.assert_frame_equal(new, untouched)
    assert list(result.predictions().index) == [-i for i in range(300)]
    with pytest.warns(UserWarning, match="“a”"):
        result.predict(new.assign(a=new.a + 1000))
    with pytest.raises(TypeError, match="ndarray"):
        result.predict(new.to_numpy())


def test_without_signal_no_row_is_flagged():
    result = PenaltyComparison(decided(task_of(frame(n=80, signal=0))))
    with pytest.warns(UserWarning, match="left blank"):
        scored = result.predict(frame(n=20), reasons=True)
    assert scored.pu_flag.isna().all()
    assert set(scored.pu_reasons) == {""}
    assert b"No rule beats chance" in html_report(result.answer())


def test_the_top_rows_lead_with_their_true_cause():
    rows = frame(signal=0).assign(label=lambda t: np.where(t.c + 30 * t.a > 80, "yes", "no"))
    rows.loc[:9, "label"] = None
    top = compare_penalties(task_of(rows, blank="drop")).answer().rows.top(10)
    assert list(top)[:4] == ["pu_row", "pu_score", "pu_reasons", "c"]
    assert top.pu_score.is_monotonic_decreasing
    assert top.pu_reasons.str.startswith("c ").all()
    assert list(top.c.astype(float)) == list(rows.c[top["pu_row"] - 2])


@pytest.mark.parametrize("miss_cost", [None, 4])
def test_the_chart_agrees_with_the_table(decision, miss_cost):
    result = PenaltyComparison(decide(decision.fits, miss_cost))
    figure, scores, y = result.plot(), result.to_frame(), decision.fits.task.y
    ends = [0, f1_score(y, y >= 0)] if miss_cost is None else [4 * y.sum(), (1 - y).sum()]
    column = "f1" if miss_cost is None else "cost"
    traces = {(trace.name, trace.mode): trace for trace in figure.data}
    for rule, row in scores.rename(rule_label).iterrows():
        assert traces[rule, "lines"].y[[0, -1]] == pytest.approx(ends)
        assert traces[rule, "markers+text"].y == (row[column],)
        assert traces[rule, "markers+text"].x[0] ** 2 == pytest.approx((row.tp + row.fp) / 300)
        assert traces[f"{rule}, tuned", "markers+text"].y == (row[f"tuned_{column}"],)
        mark, line = traces[rule, "markers+text"], traces[rule, "lines"]
        assert np.interp(mark.x, line.x, line.y) == pytest.approx(mark.y)
    assert figure.layout.shapes[0].y0 == pytest.approx(min(ends) if miss_cost else max(ends))


def test_the_report_and_the_notebook_show_the_answer_and_keep_text_as_text():
    markup = "<img src=x></script>"
    rows = frame().rename(columns={"label": markup, "a": f"a{markup}"})
    rows.loc[0, markup] = None
    result = compare_penalties(make_task(table_of(rows, markup), markup, "yes", "drop"))
    warning = result.warnings[0]
    for page in html_report(result.answer()).decode(), result._repr_html_():
        assert "<img src=x>" not in page
        assert html.escape(result.answer().support) in page
        assert html.escape(warning) in page
    assert html.escape(result.answer().code) in html_report(result.answer()).decode()
    assert repr(result).startswith(result.verdict)


def test_a_wide_sparse_file_is_never_made_dense():
    rng, y = np.random.default_rng(0), np.arange(600) % 4 // 3
    noise = sparse.random_array((600, 10_000), density=5e-4, rng=rng)
    X = sparse.hstack([np.c_[y + rng.normal(0, 0.3, 600)], noise], "csr")
    dump_svmlight_file(X, y, file := io.BytesIO(), zero_based=False)
    task, shares = make_task(read_table(file.getvalue())), []
    tracemalloc.start()
    result = compare_penalties(task, progress=shares.append)
    top = result.answer().rows.top(5)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 600 * 10_000 * 8 / 2
    assert len(top) == 5
    assert shares == pytest.approx(np.arange(1, 17) / 16)


def test_a_cost_from_numpy_is_plotted_and_a_wrong_progress_is_named():
    task = make_task(read_table(frame()))
    assert compare_penalties(task, miss_cost=np.float64(3)).plot().data
    with pytest.raises(TypeError, match="progress must be a function, not bool"):
        compare_penalties(task, progress=True)


def test_the_lists_hold_the_rows_behind_each_count_and_each_disagreement():
    rows = frame(n=400, signal=0.7).assign(id=[f"K{i:04}" for i in range(400)])
    rows.loc[:9, "label"] = None
    decision = decided(task_of(rows, blank="drop"))
    found, missed, alarms, cleared, disputed = (row_list(decision, name) for name in ROW_LISTS)
    counts = decision.in_use.confusion
    assert [*map(len, (found, alarms, missed, cleared))] == [*vars(counts).values()]
    assert set(found.id) | set(missed.id) == set(rows.id[rows.label == "yes"])
    assert missed.pu_score.is_monotonic_increasing
    column, value = missed.pu_reasons.iloc[0].replace("−", "-").replace(",", "").split()[:2]
    assert float(value) < rows[column].median()
    each = (result := PenaltyComparison(decision)).predictions().dropna().set_index("id")
    assert (
        set(disputed.id) == set(each.query("count_prediction != density_prediction").index) != set()
    )
    by_count = each.count_prediction[disputed.id] == 1
    assert list(by_count) == list(disputed.pu_flagged_by == "count weights")
    files = {
        file.label: file.make for file in pickle.loads(pickle.dumps(result.answer())).downloads
    }
    assert len(pd.read_csv(io.BytesIO(files["Rows: missed"]()))) == counts.fn


def test_scikit_learns_pandas_output_changes_nothing():
    rows = frame(n=100).assign(kind=list("pqrs") * 25)

    def everything():
        result = compare_penalties(task_of(rows))
        scored = result.predict(rows, reasons=True).to_dict()
        return result.to_dict(), scored, result.drivers, list(result.model.predict(rows))

    with config_context(transform_output="pandas"):
        under_pandas = everything()
    assert under_pandas == everything()
