import subprocess
import sys

import numpy as np
import pytest

from scoring.preparation.plan import ROW_ORDER
from tests.from_table.tables import customers, made, messages, prepared

TABLE = customers(1000)
CHURN, SPEND = TABLE["churn"], TABLE["spend"]
RANDOM = np.random.default_rng(8)


@pytest.mark.parametrize(
    ("target", "metric", "split"),
    [
        (CHURN, "auc", "stratified"),
        (TABLE["plan"], "accuracy", "stratified"),
        (RANDOM.choice(4, 1000, p=[0.85, 0.05, 0.05, 0.05]), "f1_macro", "stratified"),
        (RANDOM.normal(size=1000), "rmse", "random"),
        (RANDOM.lognormal(size=1000), "rmsle", "random"),
    ],
)
def test_suggestions_follow_the_target(tmp_path, target, metric, split):
    plan = made(tmp_path, {"Label": target, "x": SPEND[::-1], "CustomerId": TABLE["id"]}).plan
    assert (plan.target, plan.id_column, plan.metric, plan.split) == ("Label", "CustomerId", metric, split)


def test_a_measurement_is_not_taken_for_the_id(tmp_path):
    files = made(tmp_path, {"area": RANDOM.choice(100_000, 1000, replace=False), "churn": CHURN})
    assert list(files.test) == ["id", "area"]
    assert files.train["id"] + files.test["id"] == [str(number) for number in range(1, 1001)]


def test_the_rarer_of_two_named_classes_is_positive(tmp_path):
    files = made(tmp_path, TABLE | {"churn": np.where(CHURN, "gone", "kept")})
    assert files.plan.metric_params == {"positive": "gone"}
    assert files.compiled.summary()["labels"] == ["kept", "gone"]


def test_a_class_that_the_test_rows_lack_may_still_be_predicted(tmp_path):
    table = TABLE | {"plan": ["trial", *TABLE["plan"][1:]], "day": range(1000)}
    files = made(tmp_path, table, target="plan", metric="log_loss", split="time", time_column="day")
    assert files.compiled.summary()["submission_columns"] == ["id", "basic", "family", "plus", "trial"]


@pytest.mark.parametrize("seed", range(5))
def test_an_honest_table_draws_no_remark(tmp_path, seed):
    assert prepared(tmp_path, customers(1000, seed), seed=seed).findings == []


@pytest.mark.parametrize(
    ("target", "column"),
    [
        ("churn", CHURN),
        ("churn", np.where(CHURN, "closed", "active")),
        ("churn", [f"note {row}" if gone else "" for row, gone in enumerate(CHURN)]),
        ("churn", CHURN * 100 + RANDOM.random(1000)),
        ("churn", np.where(RANDOM.random(1000) < 0.5, CHURN.astype(str), "")),
        ("spend", SPEND),
        ("spend", -np.log(SPEND)),
    ],
    ids=["copy", "renamed classes", "filled in later", "threshold", "half filled", "same amount", "function"],
)
def test_a_column_that_gives_the_target_away_stays_out_unless_confirmed(tmp_path, target, column):
    table = TABLE | {"extra": column}
    assert "extra" not in made(tmp_path, table, target=target).test
    assert [leak.column for leak in prepared(tmp_path, table, target=target, drop=[]).unconfirmed] == ["extra"]
    confirmed = prepared(tmp_path, table, target=target, confirmed=["extra"])
    assert (confirmed.unconfirmed, confirmed.features[-1]) == ([], "extra")


def test_a_copy_is_found_in_a_tiny_table_and_for_a_very_rare_class(tmp_path):
    tiny, large = customers(12), customers(60_000)
    assert prepared(tmp_path, tiny | {"extra": tiny["churn"]}).plan.drop == ("extra",)
    rare = (np.arange(60_000) % 9973 == 11).astype(int)
    assert prepared(tmp_path, large | {"churn": rare, "extra": rare, "zero": rare * 0}).plan.drop == ("extra",)


def test_a_strong_feature_is_kept_with_a_warning(tmp_path):
    preparation = prepared(tmp_path, TABLE | {"estimate": SPEND * RANDOM.normal(1, 0.1, 1000)}, target="spend")
    assert "estimate" in preparation.features
    assert '"estimate" predicts the target remarkably well' in messages(preparation, "warning")


def test_a_table_sorted_by_its_target_gets_new_ids_in_a_new_order(tmp_path):
    table = TABLE | {"churn": np.sort(CHURN)}
    files = made(tmp_path, table)
    answers = np.array(files.solution["churn"], int)
    assert abs(np.corrcoef(np.array(files.test["id"], int), answers)[0, 1]) < 0.2
    kept = prepared(tmp_path, table, replace_ids=False, shuffle=False)
    assert {leak.column for leak in kept.unconfirmed} == {"id", ROW_ORDER}


def test_a_group_that_tells_the_target_is_harmless_once_the_split_goes_by_it(tmp_path):
    patients = RANDOM.integers(0, 100, 1000)
    table = TABLE | {"patient": patients, "churn": CHURN[patients]}
    assert "split by group" in messages(prepared(tmp_path, table, drop=[]), "leak")
    assert "patient" in prepared(tmp_path, table, split="group").features


def test_rows_that_are_in_the_table_twice_are_pointed_out(tmp_path):
    twice = {name: [*column, *column[:300]] for name, column in TABLE.items() if name != "id"}
    assert "a training row is the same in every column" in messages(prepared(tmp_path, twice), "warning")
    assert prepared(tmp_path, TABLE, drop=["spend"]).findings == []


def test_a_test_set_too_small_to_rank_on_is_called_so(tmp_path):
    assert "only 21 private rows" in messages(prepared(tmp_path, customers(100)), "warning")
    rare = TABLE | {"churn": (np.arange(1000) % 50 == 7).astype(int)}
    assert 'Fewer than 10 private rows have the target "1"' in messages(prepared(tmp_path, rare), "warning")


def test_house_prices_need_no_choice(tmp_path, shared_data):
    files = made(tmp_path, (shared_data / "house-prices/train.csv").read_text())
    assert (files.plan.target, files.plan.id_column, files.plan.metric) == ("SalePrice", "Id", "rmsle")
    assert (files.findings, len(files.test), len(files.test["Id"])) == ([], 80, 438)


def test_web_processes_load_neither_pandas_nor_scikit_learn_for_this():
    code = (
        "import sys, scoring.leaks, scoring.preparation.writing; sys.exit(bool({'pandas', 'sklearn'} & {*sys.modules}))"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
