"""Rows that belong together, from the proposal to each study's answer."""

import numpy as np
import pandas as pd
import pytest

from benchmarks.data import customers, hours, orders, unnamed
from pu_core import InputError, compare_penalties, find_positives, make_task, read_table
from pu_core.cli import main
from pu_core.studies.folds import group_ids_of, split_into_folds
from pu_core.tables.messages import AmbiguityError

PEOPLE = customers(0, 0, n=60).drop(columns="known")
HOURS = hours(0, 0, n=600).drop(columns="known")
WHO = PEOPLE.customer_id.str[1:].astype(int)
VISIT = WHO.groupby(WHO).cumcount().astype(str)


def task_of(rows, label="truth", **choices):
    return make_task(read_table(rows.to_csv(index=False).encode()), label, 1, **choices)


def has_signal(task):
    return compare_penalties(task).to_dict()["signal"]


@pytest.mark.parametrize("seed", range(8))
def test_the_coarsest_of_nested_keys_is_taken_whatever_their_names(seed):
    assert task_of(orders(seed, 0).drop(columns="known")).group == "customer_id"
    rows = unnamed(seed, 0).drop(columns="known")
    task, key = task_of(rows), rows.columns[-1]
    # A customer's own numbers give the same groups, but for two who happen to share one.
    assert pd.Series(group_ids_of(task)).groupby(rows[key]).nunique().max() == 1
    assert len(set(group_ids_of(task))) > 0.9 * rows[key].nunique()
    assert key not in task.features


def test_a_key_is_found_though_the_positives_are_in_few_groups():
    rows = PEOPLE.assign(truth=1 * (WHO < 3)).rename(columns={"customer_id": "v"})
    assert task_of(rows).group == "v"


def test_customers_are_found_with_no_key_and_lose_no_column():
    rows = orders(0, 0).drop(columns=["known", "order_id", "customer_id"])
    task = task_of(rows)
    assert len(set(group_ids_of(task))) > 0.9 * rows.income.nunique()
    assert len(task.features) == rows.shape[1] - 1


def test_a_key_with_one_label_throughout_needs_no_other_column():
    rows = PEOPLE[["truth"]].assign(v=WHO, x=np.random.default_rng(0).normal(size=len(WHO)))
    assert task_of(rows).group == "v"


def test_neither_a_measurement_that_decides_the_label_nor_copied_rows_make_groups():
    rng = np.random.default_rng(0)
    size = rng.integers(20, 90, 900)
    rows = pd.DataFrame({k: size + rng.normal(0, 3, 900) for k in "abc"}).assign(size=size)
    assert task_of(rows.assign(truth=1 * (size > 70))).group is None
    copied = rows[:300].assign(truth=1 * (rng.random(300) < 0.3))
    assert task_of(pd.concat([copied] * 3)).group is None


def test_a_category_that_may_be_a_key_is_asked_about():
    rng = np.random.default_rng(0)
    job = rng.integers(0, 25, 1200)
    rows = pd.DataFrame(rng.normal(size=(1200, 6))).add_prefix("x")
    rows[["x0", "x1"]] += 4 * rng.normal(size=(25, 2))[job]
    rows["job"] = [f"job {chr(65 + j)}" for j in job]
    rows["truth"] = 1 * (rng.random(1200) < np.where(job % 5, 0.04, 0.8))
    with pytest.raises(AmbiguityError, match="new values of “job”") as raised:
        task_of(rows)
    assert [has_signal(task_of(rows, group=name)) for name in raised.value.choices] == [False, True]


def test_the_switch_for_lag_leaves_the_groups_alone():
    task = task_of(PEOPLE, lag=False).for_search()
    assert (task.group, task.lag) == ("customer_id", False)
    assert "lag=False" in task.python_source()


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("customer_id", PEOPLE.customer_id),
        ("id", WHO),
        ("Subject#", WHO),
        ("Kundennummer", 37 * WHO + 5),
        ("who", WHO.map(lambda i: f"{chr(97 + i // 9)}{chr(97 + i % 9)} Lee")),
        ("code", PEOPLE.customer_id),
        ("name", "phon_R01_S" + WHO.astype(str) + "_" + VISIT),
    ],
)
def test_an_identifier_that_repeats_is_proposed_and_is_no_feature(name, cells):
    rows = PEOPLE.drop(columns="customer_id").assign(**{name: cells}).sample(frac=1, random_state=0)
    task = task_of(rows.assign(store_id=[f"S{i % 30}" for i in range(len(rows))]))
    assert task.group == name not in task.features
    assert list(group_ids_of(task)) == list(pd.factorize(WHO[rows.index])[0])
    [said] = (note for note in task.notes if note.option == "group")
    assert said.warning
    assert "about 60 independent" in said


def test_a_table_with_neither_is_left_alone_though_it_is_sorted_by_label():
    rng = np.random.default_rng(0)
    day = rng.integers(0, 30, 900)
    rows = pd.DataFrame({"id": [f"A-{i}" for i in range(900)], "x": rng.normal(size=900)})
    rows["joined"] = pd.Timestamp("2024-01-01") + pd.to_timedelta(day, "D")
    rows["device"] = [f"make {chr(97 + d // 4)}" for d in day]
    rows["product"] = [f"P{i}" for i in rng.integers(0, 30, 900)]
    assert (
        task_of(rows.assign(truth=1 * (rng.random(900) < day / 30)).sort_values("truth")).group
        is None
    )


def test_blank_identifiers_are_on_their_own_and_copies_join_their_groups():
    rows = PEOPLE.assign(customer_id=PEOPLE.customer_id.mask(WHO == 0, "unknown"))
    record = group_ids_of(task_of(pd.concat([rows, rows[WHO == 1].assign(customer_id="again")])))
    assert record.max() + 1 == 59 + (WHO == 0).sum()


@pytest.mark.parametrize(("rows", "column"), [(PEOPLE, "customer_id"), (HOURS, "logged")])
def test_noise_passes_for_signal_only_with_the_grouping_off(rows, column):
    grouped, apart = (compare_penalties(task_of(rows, group=group)) for group in (None, ""))
    assert (grouped.to_dict()["signal"], grouped.to_dict()["group"]) == (False, column)
    assert apart.to_dict()["signal"]


def test_periods_are_consecutive_and_real_signal_survives_them():
    rows = hours(0, 4, n=600).drop(columns="known").sample(frac=1, random_state=0)
    task = task_of(rows)
    fold = split_into_folds(task, task.y, group_ids_of(task))
    in_time = fold[np.argsort(rows.logged.to_numpy())]
    assert has_signal(task)
    assert list(in_time) == sorted(in_time)
    assert set(fold[task.y == 1]) == {0, 1, 2, 3, 4}


def test_large_groups_that_say_nothing_of_the_label_cost_no_evidence():
    rows = customers(0, 1.5, n=300).drop(columns="known").groupby("customer_id").head(1)
    assert has_signal(task_of(rows.assign(site=np.arange(300) % 6), group="site"))


@pytest.mark.parametrize(
    ("group", "message"),
    [("truth", "cannot say which rows"), ("note", "No two rows"), ("nope", "no column “nope”")],
)
def test_a_column_that_cannot_group_is_refused(group, message):
    with pytest.raises(InputError, match=message):
        task_of(PEOPLE.assign(note=[f"n{i}" for i in PEOPLE.index]), group=group)


def test_too_few_groups_are_named_with_the_way_out(tmp_path, capsys):
    PEOPLE.assign(truth=1 * (WHO < 3)).to_csv(path := tmp_path / "t.csv", index=False)
    command = ["penalties", str(path), "--label", "truth"]
    assert main(command) == 2
    assert "in only 3 groups by “customer_id”" in capsys.readouterr().err
    assert main([*command, "--group", ""]) == 0


def test_test_rows_of_customers_who_were_trained_on_are_not_scored():
    task = task_of(PEOPLE[(VISIT != "0") & (WHO < 35)])
    test = task.on(read_table(PEOPLE[VISIT == "0"]))
    assert test.rows.tolist() == list(range(35, 60))
    assert "35 of 60 rows were also trained on, or share their “customer_id”" in test.notes[-1]


def test_a_search_counts_the_rows_of_customers_who_are_not_known():
    rows = customers(0, 4, n=250)
    hidden = find_positives(task_of(rows.drop(columns="truth"), "known")).hidden
    assert hidden.estimate / 3 < hidden.low <= (rows.truth - rows.known).sum() <= hidden.high


def test_a_search_of_grouped_noise_or_of_three_customers_gives_no_list():
    assert find_positives(task_of(PEOPLE)).verdict == "no_signal"
    few = find_positives(task_of(PEOPLE.assign(truth=1 * (WHO < 3))))
    assert "known positives are in only 3 groups by “customer_id”" in repr(few)


def test_a_row_of_a_known_positives_customer_says_so():
    rows = customers(0, 5, n=100).drop(columns="known")
    kin = rows.truth.astype(bool) & (rows.customer_id.str[1:].astype(int) < 70)
    known = kin & (rows.groupby("customer_id").cumcount() < 2)
    findings = find_positives(task_of(rows.assign(truth=1 * known)))
    for listed in findings.to_frame(reasons=True), findings.predict(rows, reasons=True):
        said = listed.pu_reasons.str.endswith("; same customer_id as 2 known positives")
        assert said.any()
        assert list(said) == list(kin & (listed.pu_flag == 1))


def test_classes_from_different_periods():
    rows = HOURS.assign(truth=1 * (HOURS.index < 150))
    with pytest.raises(InputError, match="from different periods of “logged”"):
        compare_penalties(task_of(rows, group="logged"))


def test_a_sorted_number_named_for_time_is_a_clock():
    rows = HOURS.drop(columns="logged").assign(**{"Time (s)": HOURS.index / 2})
    assert task_of(rows).groups.in_time


def test_text_without_spaces_is_learnt_from():
    rng = np.random.default_rng(0)
    parts = rng.choice(
        ["物流正常", "包装完整", "颜色一般", "价格还行", "已经收到", "有烧焦味"], (200, 5)
    )
    rows = pd.DataFrame(
        {"评论": map("，".join, parts), "truth": 1 * (parts == "有烧焦味").any(axis=1)}
    )
    assert compare_penalties(task_of(rows)).to_frame().tuned_f1.max() > 0.95
