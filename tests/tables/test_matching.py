"""A second file beside the table: a test file, rows to score, or the known positives."""

import numpy as np
import pandas as pd
import pytest

from pu_core import InputError
from pu_core.tables import make_task, read_table


def people(n=200, seed=0):
    rng = np.random.default_rng(seed)
    return pd.DataFrame(
        {
            "id": [f"{i:05d}" for i in 1000 * seed + np.arange(n)],
            "spend": rng.lognormal(7, 0.5, n).round(3),
            "age": rng.integers(18, 80, n),
            "joined": pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(0, 900, n), "D"),
            "plan": rng.choice(["1", "2", "3+"], n),
        }
    )


def read(frame, **options):
    return read_table(frame.to_csv(index=False, **options).encode(), header=1)


def warnings_of(thing):
    return " ".join(note for note in thing.notes if note.warning)


@pytest.fixture(scope="module")
def task():
    return make_task(read(people().assign(label=np.arange(200) % 4 == 0)))


def test_a_test_file_is_matched_by_name_and_read_like_the_table():
    train = read_table(b"n;code;label\n1,5;1;yes\n2,5;x;no\n3,5;x;no\n")
    test = make_task(train).on(
        read_table(b"LABEL\tspare\tCode\tn\n0\t5\t1.0\t1,750\n1\t6\tX\t2,500\n")
    )
    assert test.X.to_dict("list") == {"n": [1.75, 2.5], "code": ["1", "x"]}
    assert test.y.tolist() == [0, 1]
    assert warnings_of(test) == ""
    assert any("“spare”" in note for note in test.notes)
    with pytest.raises(InputError, match="no column “code”"):
        make_task(train).on(read_table(b"n,label\n1,yes\n2,no\n"))
    with pytest.raises(InputError, match="positive label “yes”"):
        make_task(train).on(read_table(b"n,code,label\n1,x,cat\n2,x,dog\n"))


def test_labels_with_a_full_stop_match_with_a_note():
    task = make_task(read_table(b"n,pay\n1,high\n2,low\n3,low\n"))
    test = task.on(read_table(b"n,pay\n1,low.\n2,high.\n"))
    assert test.y.tolist() == [0, 1]
    assert test.notes == ("Test file: Took “high.” for “high”.",)


def test_rows_to_score_need_no_label_but_every_feature(task):
    new = task.new_rows(
        people()[::-1].rename(columns=str.upper).drop(columns="ID").to_csv().encode()
    )
    pd.testing.assert_frame_equal(new.X, task.X[::-1].reset_index(drop=True))
    with pytest.raises(InputError, match="file to score has no column “age”"):
        task.new_rows(read(people().drop(columns="age")))
    headless = make_task(read_table(b"1.5,7,a\n2.5,8,b\n3.5,7,b\n"), 3)
    assert headless.new_rows(b"4.5,8\n5.5,7\n").X.to_numpy().tolist() == [[4.5, 8], [5.5, 7]]


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"spend": lambda f: f.spend * 100}, "“spend” has shifted far"),
        ({"age": lambda f: f.age - 45}, "“age” has shifted far"),
        ({"age": None}, "“age” has only blanks"),
        ({"plan": "gold"}, "“plan” has values that the training rows never have: “gold”"),
        ({"plan": lambda f: f.plan.mask(f.index % 5 == 0, "two")}, "never have: “two”, in 20%"),
        ({"age": lambda f: f.age.mask(f.index % 4 == 0)}, "“age” has 25% blanks, against 0%"),
    ],
)
def test_a_column_that_has_changed_is_named(task, change, said):
    frame = people(40, seed=1).assign(**change)
    assert said in warnings_of(task.new_rows(read(frame)))
    assert said in warnings_of(task.on(read(frame.assign(label=np.arange(40) % 2))))


@pytest.mark.parametrize("n", [1, 5, 100])
def test_rows_like_the_training_rows_raise_no_alarm(task, n):
    assert not any(warnings_of(task.new_rows(read(people(n, seed)))) for seed in range(1, 4))


def test_text_in_another_language_is_a_shift():
    task = make_task(read_table("example:reviews"))
    frame = task.X[:20].assign(review=[f"Der Stecker wurde nach {i} Tagen heiß" for i in range(20)])
    assert "“review” has mostly words that" in warnings_of(task.new_rows(frame))
    assert warnings_of(task.new_rows(task.X[:20])) == ""


def test_libsvm_files_that_count_from_0_and_from_1_get_a_warning():
    task = make_task(read_table(b"0 0:1 1:5\n1 0:3 1:6\n"))
    assert "from 0" in warnings_of(task.on(read_table(b"0 1:1 2:5\n1 1:3 2:6\n")))


def respelt(frame):
    """As a German spreadsheet saves it: no leading zeros, two decimal places, dotted dates."""
    frame = frame.assign(id=frame.id.astype(int), spend=frame.spend.round(2))
    return read(frame[frame.columns[::-1]], sep=";", decimal=",", date_format="%d.%m.%Y")


@pytest.mark.parametrize("key", [None, "ID"])
def test_positives_are_matched_however_they_are_spelt_and_the_rest_still_train(key):
    outside = people(7, seed=1).assign(plan="4")
    task = make_task(
        read(people()), positives=respelt(pd.concat([outside, people()[::10]])), key=key
    )
    assert task.rows[task.y == 1].tolist() == [*range(0, 200, 10), *range(200, 207)]
    assert task.own.sum() == 200
    assert task.X[200:].age.tolist() == outside.age.tolist()
    assert task.X.plan.tolist() == [*people().plan, *outside.plan]
    assert task.features == ("spend", "age", "joined", "plan")


@pytest.mark.parametrize("heading", [b"id\n", b"customer\n", b""])
def test_a_file_of_positives_may_hold_only_keys(heading):
    table = read(people().assign(id=lambda f: "C" + f.id))
    task = make_task(table, positives=read_table(heading + b"C00003\nc00007 \nC00009\nC77777\n"))
    assert (np.flatnonzero(task.y).tolist(), len(task.y), task.key) == ([3, 7, 9], 200, "id")
    assert "Matched 3 of 4 positives" in warnings_of(task)


@pytest.mark.parametrize("line", ["{} 0.7", "{}\t0.7", "{},0.7", "0.7,{}", "{}  0.7 high"])
def test_a_list_of_keys_may_have_scores(line):
    table = read(people().assign(id=lambda f: "C" + f.id))
    listed = "\n".join(line.format(f"C{i:05d}") for i in range(0, 200, 10))
    task = make_task(table, positives=read_table(listed.encode()))
    assert np.flatnonzero(task.y).tolist() == list(range(0, 200, 10))
    assert any("Matched 20 of 20" in note for note in task.notes)


@pytest.mark.parametrize("answers", [["no"] * 8 + ["unknown"] * 2, ["no"] * 10])
def test_an_unrelated_column_is_no_label_beside_a_file_of_positives(answers):
    rows = people()
    rows.insert(2, "default", ["yes"] * 10 + answers * 19)
    task = make_task(read(rows), positives=read(rows[50:70]), blank="negative").for_search()
    assert (task.label, task.y.sum(), task.known_negative.sum()) == ("", 20, 0)
    assert "default" in task.features


def test_test_rows_that_were_trained_on_are_not_scored(task):
    rows = pd.concat([people()[:30], people(50, seed=1)]).assign(label=np.arange(80) % 4 == 0)
    test = task.on(read(rows))
    assert test.rows.tolist() == list(range(30, 80))
    assert "30 of 80 rows were also trained on" in warnings_of(test)
    kept = task.on(read(rows), keep_seen=True)
    assert len(kept.y) == 80 and "keep_seen=True" in kept.python_source()
    with pytest.raises(InputError, match="leaves too few"):
        task.on(task.table)


def test_a_key_that_repeats_marks_all_its_rows():
    table = read(people().assign(shop=["Ash", "Elm", "Fir", "Oak"] * 50))
    task = make_task(table, positives=read_table(b"shop\nOAK\nelm\n", header=1))
    assert task.y.tolist() == [0, 1] * 100
    assert "shop" not in task.features


def test_positives_match_though_one_column_has_changed():
    listed = people()[::10].assign(age=lambda f: f.age + 1)
    task = make_task(read(people()), positives=read(listed))
    assert np.flatnonzero(task.y).tolist() == list(range(0, 200, 10))
    assert "differing in “age”" in warnings_of(task)
    task = make_task(read(people()), positives=read(listed.assign(spend=1.5)))
    assert "make it the key" in warnings_of(task)


def test_positives_match_in_single_precision_and_with_their_rows_numbered_afresh():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(100, 2)), columns=["a", "b"])
    listed = frame[::10].astype("float32").reset_index(drop=True)
    task = make_task(
        read_table(frame.to_csv().encode()), positives=read_table(listed.to_csv().encode())
    )
    assert np.flatnonzero(task.y).tolist() == list(range(0, 100, 10))


def test_a_column_that_outside_positives_lack_is_not_left_to_mark_them():
    task = make_task(read(people()), positives=read(people(20, seed=1).drop(columns="age")))
    assert (task.y.sum(), task.features) == (20, ("spend", "joined", "plan"))
    assert "Not used: “age”" in warnings_of(task)


def test_rows_that_only_look_alike_are_not_all_positive():
    frame = pd.DataFrame({"a": ["x", "y"] * 50, "b": ["u", "u", "v", "v"] * 25})
    assert make_task(read(frame), positives=read(frame[:9])).y.sum() == 9


def test_positives_join_those_of_a_label_column():
    table = read(people().assign(seen=["yes", "no"] + [""] * 198))
    task = make_task(table, "seen", positives=read(people()[5:7]))
    assert (np.flatnonzero(task.y).tolist(), task.known_negative.sum()) == ([0, 5, 6], 1)


def test_libsvm_positives_are_matched_by_their_features():
    table = read_table(b"0 1:1 2:5\n0 1:2\n0 2:7\n")
    task = make_task(table, positives=read_table(b"1 1:2\n1 1:9\n"))
    assert (task.y.tolist(), task.X.toarray()[-1].tolist()) == ([0, 1, 0, 1], [9, 0])


@pytest.mark.parametrize(
    ("listed", "key", "said"),
    [
        (b"colour,shape\nred,round\nblue,flat\n", None, "shares no column"),
        (b"spend,age\n1.5,30\n2.5,31\n", "id", "has no column “id”"),
        (b"id\nA1\nA2\n", None, "Matched 0 of 2"),
        (b"plan,note\n1,a\n3+,b\n", None, "does not tell the table's rows apart"),
    ],
)
def test_positives_that_cannot_be_matched_are_refused(listed, key, said):
    with pytest.raises(InputError, match=said):
        make_task(read(people()), positives=read_table(listed), key=key)


def test_the_snippet_names_the_file_of_positives(tmp_path):
    people().to_csv(tmp_path / "all.csv", index=False)
    people()[:9].to_csv(tmp_path / "known.csv", index=False)
    listed = read_table(tmp_path / "known.csv")
    task = make_task(read_table(tmp_path / "all.csv"), positives=listed, key="id")
    scope = {"read_table": read_table, "make_task": make_task}
    exec(task.python_source(), scope)
    assert (scope["task"].fingerprint, scope["task"].y.sum()) == (task.fingerprint, 9)


def test_a_key_needs_no_file_of_positives_and_is_no_feature():
    frame = pd.DataFrame({"place": [3, 8, 5, 9], "x": [1.5, 2.5, 0.5, 4.5], "label": [1, 0, 0, 1]})
    task = make_task(read_table(frame), key="place")
    assert (task.key, task.features) == ("place", ("x",))


def test_the_tables_own_label_counts_beside_a_file_of_positives():
    def known(given=None, **column):
        task = make_task(read(people().assign(**column)), given, positives=read(people()[5:7]))
        return np.flatnonzero(task.y).tolist(), warnings_of(task)

    ticks = ["yes"] * 3 + [""] * 197
    for column in {"confirmed_fraud": ticks}, {"label": [1] * 3 + [0] * 197}:
        rows, said = known(**column)
        assert rows == [0, 1, 2, 5, 6]
        assert "marks 3 rows" in said
    assert known("", label=ticks) == known(**{"class": ["first", "second"] * 100}) == ([5, 6], "")
    rows, said = known(vip=ticks)
    assert rows == [5, 6]
    assert "“vip” marks 3 rows as “yes”. If those" in said


@pytest.mark.parametrize(
    ("spelt", "cut"),
    [(str, False), (lambda key: str(key // 10 * 10), True), ("{:.5E}".format, True)],
)
def test_keys_cut_by_a_spreadsheet_are_pointed_out(spelt, cut):
    keys = 4000123400000000 + np.arange(200)
    listed = read_table("\n".join(["id", *map(spelt, keys[::7])]).encode())
    try:
        said = warnings_of(make_task(read(people().assign(id=keys)), positives=listed))
    except InputError as error:
        said = str(error)
    assert ("to 15 digits" in said) == cut
