"""The forms in which organizers publish their tables."""

import gzip
import io
import zipfile

import numpy as np
import pandas as pd
import pytest

from accounts.refusals import Refusal
from podium.starter.task import find_task
from tests.starter.contests import public_score, publish, run, slow_except, tables

pytestmark = pytest.mark.django_db


def text(table, **options):
    return table.to_csv(**{"index": False} | options)


def workbook(table):
    content = io.BytesIO()
    with pd.ExcelWriter(content, engine="openpyxl") as writer:
        pd.DataFrame({"Read me": []}).to_excel(writer, sheet_name="Notes", index=False)
        table.to_excel(writer, sheet_name="Data", index=False, startrow=2)
    return content.getvalue()


def zipped(table):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr("__MACOSX/._table.csv", "x" * 50_000)
        archive.writestr("table.csv", text(table))
    return content.getvalue()


FORMS = {
    "semicolons": ("csv", lambda table: "Export of May\n\n" + text(table, sep=";", decimal=",") + ";;;;\n\n"),
    "utf16": ("tsv", lambda table: text(table, sep="\t").encode("utf-16")),
    "byte order mark": ("csv", lambda table: text(table, na_rep="NA").encode("utf-8-sig")),
    "gzip": ("csv.gz", lambda table: gzip.compress(text(table).encode())),
    "zip": ("csv.zip", zipped),
    "row index": ("csv", lambda table: text(table, index=True)),
    "trailing commas": ("csv", lambda table: text(table, lineterminator=",\n").replace(",\n", "\n", 1)),
    "parquet": ("parquet", lambda table: table.set_index("id").to_parquet()),
    "excel": ("xlsx", workbook),
}


def assert_read_as_clean(files, folder):
    train, test, solution = tables()
    variables = run(publish(files, solution), folder, until="about-metric")
    assert variables["test"]["id"].tolist() == test["id"].tolist()
    assert variables["y"].tolist() == train["y"].tolist()
    assert (variables["numbers"], variables["categories"]) == (["size", "gappy", "exposure"], ["colour"])
    for read, clean in (variables["X"], train), (variables["X_test"], test):
        np.testing.assert_array_equal(read[variables["numbers"]], clean[variables["numbers"]])


@pytest.mark.parametrize("form", slow_except(FORMS, "semicolons", "zip", "parquet"))
def test_each_form_reads_as_a_clean_file_does(form, tmp_path):
    (ending, write), (train, test, _) = FORMS[form], tables()
    assert_read_as_clean({f"train.{ending}": write(train), f"test.{ending}": write(test)}, tmp_path)


LAYOUTS = {
    "any names": lambda train, test: {"b.csv": train, "a.csv": test, "notes.csv": "name,meaning\nsize,metres\n"},
    "letter case": lambda train, test: {"train.csv": train.rename(columns=str.upper), "test.csv": test},
    "no training id": lambda train, test: {"train.csv": train.drop(columns="id"), "test.csv": test},
    "blank answers": lambda train, test: {"known.csv": train, "latest.csv": test.assign(y="")},
    "another name": lambda train, test: {"train.csv": train.rename(columns={"y": "price"}), "test.csv": test},
    "answers apart": lambda train, test: {
        "X_train.csv": train.drop(columns="y"),
        "y_train.csv": train[["id", "y"]][::-1],
        "X_test.csv": test,
    },
}


@pytest.mark.parametrize("layout", slow_except(LAYOUTS, "any names", "letter case", "answers apart"))
def test_the_pair_is_found(layout, tmp_path):
    assert_read_as_clean(LAYOUTS[layout](*tables()[:2]), tmp_path)


def test_answers_beyond_the_previews_last_column():
    train, test, solution = tables()
    wide = [pd.concat([pd.DataFrame(1, it.index, [f"x{n}" for n in range(120)]), it], axis=1) for it in (train, test)]
    assert find_task(publish({"train.csv": wide[0], "test.csv": wide[1]}, solution)).pair.answers.columns == ["y"]


def test_sentences_dates_and_gaps(tmp_path):
    train, test, solution = tables("binary")
    words = pd.concat([train, solution])["y"].map({"Yes": "très bon film", "No": "a dull film"})
    extra = pd.DataFrame({"review": [f"{it}, take {n}" for n, it in enumerate(words)], "empty": "", "late": ""})
    extra["day"] = pd.date_range("2024-01-01", periods=len(extra)).astype(str)
    extra.loc[200:, "late"] = "4"
    train, test = (it[it.columns.intersection(["id", "y"])].join(extra) for it in (train, test))
    train.loc[:4, "y"] = ""
    train.loc[5:30, "y"] = train["y"].str.upper()
    viewer = publish({"train.csv": train, "test.csv": test}, solution, metric="accuracy")
    variables = run(viewer, tmp_path)
    assert (variables["sentences"], variables["numbers"]) == (["review"], ["late", "day"])
    assert len(variables["y_train"]) == 145
    assert variables["cv_score"] == public_score(viewer, tmp_path / "submission.csv") == 1


def test_a_single_feature_is_enough(tmp_path):
    train, test, solution = tables()
    viewer = publish({"train.csv": train[["size", "y"]], "test.csv": test[["id", "size"]]}, solution)
    run(viewer, tmp_path)
    assert public_score(viewer, tmp_path / "submission.csv") < 0.4


def test_class_columns_with_the_targets_name_before_them(tmp_path):
    train, test, solution = tables("one_hot")
    marks = train[["y_a", "y_b", "y_c"]]
    train = train.drop(columns=marks.columns).assign(y=marks.idxmax(axis=1).str[-1])
    viewer = publish({"train.csv": train, "test.csv": test}, solution, metric="log_loss")
    run(viewer, tmp_path)
    assert public_score(viewer, tmp_path / "submission.csv") < 0.7


@pytest.mark.parametrize(
    ("files", "metric", "reason"),
    [
        (lambda train, test: {"train.csv": train, "images.zip": b"PK"}, "mae", "a training table and a test table"),
        (lambda train, test: {"train.csv": train, "test.csv": test.drop(columns="id")}, "mae", "like the test rows"),
        (lambda train, test: {"train.csv": train.drop(columns="y"), "test.csv": test}, "mae", "nothing to learn from"),
        (lambda train, test: {"train.csv": train, "a.csv": test, "b.csv": test}, "mae", "could hold the test rows"),
        (lambda train, test: {"train.csv": train, "test.csv": test}, "levenshtein", "free text"),
    ],
)
def test_no_notebook_says_why(files, metric, reason):
    train, test, solution = tables()
    with pytest.raises(Refusal, match=reason):
        find_task(publish(files(train, test), solution, metric=metric))
