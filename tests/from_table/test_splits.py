from datetime import date, timedelta

import numpy as np
import pytest

from scoring import InvalidFile
from scoring.preparation.plan import InvalidPlan
from tests.from_table.tables import as_csv, customers, made, messages, prepared


def sides(files, values):
    """The values, given by id from 1, of the training, public and private rows."""
    usage = dict(zip(files.solution["id"], files.solution["Usage"], strict=True))
    parts = files.train["id"], *([row for row in usage if usage[row] == name] for name in ("Public", "Private"))
    return [[values[int(row) - 1] for row in part] for part in parts]


def test_each_row_lands_once_with_its_own_cells_as_written(tmp_path):
    table = customers() | {
        "id": [f"{9_000_000_000_000_000_000 + row}" for row in range(400)],
        "code": ["007", "1e5", "1.10", "NA", " x ", "=1+1", 'a "b",\nc', ""] * 50,
    }
    files = made(tmp_path, table, target="churn")
    assert list(files.test) == ["id", "age", "plan", "spend", "code"]
    assert files.test["id"] == files.solution["id"]
    test = files.test | {"churn": files.solution["churn"]}
    written = [row for part in (files.train, test) for row in zip(*(part[name] for name in table), strict=True)]
    assert sorted(written) == sorted(zip(*(map(str, column) for column in table.values()), strict=True))
    assert files.train["id"] != sorted(files.train["id"])


def test_the_seed_alone_decides_the_split(tmp_path):
    first, again, other = (made(tmp_path, customers(), seed=seed).solution for seed in (1, 1, 2))
    assert first == again
    assert set(first["id"]) != set(other["id"])


def test_a_stratified_split_keeps_the_share_of_a_rare_class(tmp_path):
    rare = np.random.default_rng(2).permutation(1000) < 100
    files = made(tmp_path, customers(1000) | {"churn": rare.astype(int)})
    assert [(len(part), sum(part)) for part in sides(files, rare)] == [(700, 70), (90, 9), (210, 21)]


def test_stratified_amounts_cover_every_band(tmp_path):
    ranks = np.random.default_rng(2).permutation(1000)
    files = made(tmp_path, customers(1000) | {"churn": ranks}, split="stratified")
    assert np.bincount(np.array(sides(files, ranks)[1]) // 100).tolist() == [9] * 10


@pytest.mark.parametrize("seed", range(3))
def test_no_group_is_on_two_sides_however_it_is_spelled(tmp_path, seed):
    patients = np.random.default_rng(seed).integers(0, 60, 400)
    spelled = [f"P{patient}" if row % 2 else f" p{patient}" for row, patient in enumerate(patients)]
    files = made(tmp_path, customers() | {"patient": spelled}, split="group", seed=seed)
    assert sum(len(set(part)) for part in sides(files, patients)) == len(set(patients))
    assert len(set(files.compiled.groups)) == len(set(patients) - set(sides(files, patients)[0]))


DAYS = [date(2023, 11, 1) + timedelta(int(day)) for day in np.random.default_rng(2).integers(0, 500, 400)]
SPELLINGS = ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%-m/%-d/%y", "%d-%b-%y", "%A, %B %-d, %Y", "%Y%m%d"]
SPELLINGS += ["%d%m%Y", "%Y-%m-%dT10:00:00+02:00", "%a, %d %b %Y 08:00:00 GMT", "%s", "%G-W%V", "%B %-dth, %Y"]
MONTHS = ["%b %Y", "%Y-%m", "%m/%Y", "%m.%Y", "%Y.%-m", "%-m/1/%Y", "01/%m/%Y"]


@pytest.mark.parametrize("spelling", SPELLINGS + MONTHS)
def test_a_split_by_time_holds_back_the_latest_rows(tmp_path, spelling):
    table = customers() | {"when": [day.strftime(spelling) for day in DAYS]}
    files = made(tmp_path, table, split="time", time_column="when")
    train, public, private = sides(files, DAYS)
    assert max(train) < min(public)
    assert max(public) < min(private)
    assert sum(len(set(part)) for part in sides(files, table["when"])) == len(set(table["when"]))
    assert files.compiled.times is not None


def test_short_dates_with_hyphens_could_begin_with_the_year(tmp_path):
    table = customers() | {"when": [f"{day:%d-%m-%y}" for day in DAYS]}
    with pytest.raises(InvalidPlan, match="year-month-day"):
        prepared(tmp_path, table, split="time", time_column="when")
    train, public, _ = sides(made(tmp_path, table, split="time", time_column="when", date_order="day"), DAYS)
    assert max(train) < min(public)


def test_dates_that_could_be_either_way_need_a_choice(tmp_path):
    days = [day.replace(day=day.day % 12 + 1) for day in DAYS]
    table = customers() | {"when": [f"{day:%d/%m/%Y}" for day in days]}
    with pytest.raises(InvalidPlan, match="day first or month first") as refusal:
        prepared(tmp_path, table, split="time")
    assert refusal.value.choice == "date_order"
    train, public, _ = sides(made(tmp_path, table, split="time", date_order="day"), days)
    assert max(train) < min(public)


def test_the_public_split_can_differ(tmp_path):
    train, public, private = sides(
        made(tmp_path, customers() | {"on": DAYS}, split="time", public_split="random"), DAYS
    )
    assert max(train) < min(public + private)
    assert max(public) > min(private)


def test_rows_without_a_target_are_left_out_and_counted(tmp_path):
    table = customers()
    table["churn"] = ["", "NA", "?", *table["churn"][3:]]
    files = made(tmp_path, table)
    assert sorted(map(int, files.train["id"] + files.test["id"])) == list(range(4, 401))
    assert '3 rows whose target is empty or "?" or "NA"' in messages(files, "note")


def test_none_is_a_class_among_words_and_so_is_a_listed_na(tmp_path):
    table = customers() | {"churn": np.random.default_rng(2).choice(["EU", "NA", "None"], 400)}
    assert set(made(tmp_path, table).train["churn"]) == {"EU", "None"}
    assert set(made(tmp_path, table, labels=["EU", "NA", "None"]).train["churn"]) == {"EU", "NA", "None"}


def test_a_spreadsheet_with_decimal_commas_gives_the_same_files(tmp_path):
    table = customers() | {"price": np.random.default_rng(2).integers(900, 300_000, 400), "note": ["a, b"] * 400}
    clean = made(tmp_path, table, target="spend")
    table["spend"] = [str(value).replace(".", ",") for value in table["spend"]]
    table["price"] = [f"{value:,}".replace(",", ".") for value in table["price"]]
    header, body = as_csv(table, ";").split("\n", 1)
    saved = made(tmp_path, f"Export\n\n{header}\n{body}{header}\n;;;;;;\nTotal;;;9,5;;;\n", target="spend")
    assert (saved.train, saved.test, saved.solution) == (clean.train, clean.test, clean.solution)


def test_names_that_a_solution_reserves_do_not_clash(tmp_path):
    table = customers()
    files = made(tmp_path, {"": table["id"], "ID": table["age"], "Usage": table["spend"]}, target="Usage")
    assert list(files.train) == ["id_2", "ID", "target"]
    assert files.compiled.summary()["submission_columns"] == ["id_2", "target"]


@pytest.mark.parametrize(
    ("changes", "choices", "choice", "words"),
    [
        ({"id": [1, *range(1, 400)]}, {"id_column": "id"}, "id_column", '"1" in row 3'),
        ({"spend": ["12 kg", *range(399)]}, {"target": "spend", "metric": "mae"}, "metric", '"12 kg" in row 2'),
        ({"churn": [f"${row},500" for row in range(400)]}, {}, "metric", "without a readable number"),
        ({"churn": [1] * 400}, {"target": "churn"}, "target", "nothing to predict"),
        ({"on": ["soon", *DAYS[1:]]}, {"split": "time", "time_column": "on"}, "time_column", '"soon" in row 2'),
        ({"site": ["a", "b"] * 200}, {"split": "group", "group_column": "site"}, "public_share", "too few"),
        ({"site": ["", *range(399)]}, {"split": "group", "group_column": "site"}, "group_column", "row 2"),
        ({}, {"split": "group"}, "group_column", "choose a group column"),
        ({}, {"target": "plan", "metric": "auc"}, "metric", "two classes"),
        ({}, {"drop": ["agee"]}, "drop", 'no column "agee"'),
        ({}, {"test_share": 1}, "test_share", "between 0 and 1"),
    ],
)
def test_a_plan_that_does_not_fit_names_the_choice_and_the_cause(tmp_path, changes, choices, choice, words):
    with pytest.raises(InvalidPlan, match=words) as refusal:
        prepared(tmp_path, customers() | changes, **choices)
    assert refusal.value.choice == choice


@pytest.mark.parametrize("text", ["y\n" + "1\n" * 20, "x,y\n1,2\n"])
def test_a_table_too_small_to_split_is_refused(tmp_path, text):
    with pytest.raises(InvalidFile, match=r"only one column|at least 10"):
        prepared(tmp_path, text)


def test_spaces_after_separators_give_the_same_files(tmp_path):
    table = customers() | {"note": ["plain", "a, b", 'say "c", d', " kept "] * 100}
    clean = made(tmp_path, table, target="plan")
    table["note"] = ["plain", '"a, b"', '"say ""c"", d"', '" kept "'] * 100
    rows = [table, *zip(*table.values(), strict=True)]
    spaced = made(tmp_path, "".join(", ".join(map(str, row)) + "\r\n" for row in rows), target="plan")
    assert (spaced.train, spaced.test, spaced.solution) == (clean.train, clean.test, clean.solution)
