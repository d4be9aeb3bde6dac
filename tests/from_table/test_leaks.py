import gzip
import io
import zipfile

import numpy as np
import openpyxl
import pyarrow as pa
import pytest
from pyarrow import parquet

from scoring import Solution
from scoring.leaks import find_targets
from scoring.preparation import excerpts
from tests.from_table.tables import as_csv

RANDOM = np.random.default_rng(3)
IDS = RANDOM.permutation(np.arange(701, 1001))
NOISE = RANDOM.normal(size=300).round(3)
TARGETS = {
    "auc": RANDOM.integers(0, 2, 300),
    "rmse": RANDOM.normal(50, 20, 300).round(4),
    "accuracy": RANDOM.choice(["cat", "dog", "bird"], 300),
}
Y = TARGETS["auc"]


@pytest.fixture
def search(tmp_path):
    def search(content, target=Y, metric="auc", ids=IDS):
        (tmp_path / "solution.csv").write_text(as_csv({"id": ids, "y": target}))
        content = as_csv(content) if isinstance(content, dict) else content
        (tmp_path / "data").write_bytes(content.encode() if isinstance(content, str) else content)
        return find_targets(Solution.from_file(tmp_path / "solution.csv", metric), tmp_path / "data")

    return search


def zipped(files):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as writer:
        for name, content in files.items():
            writer.writestr(name, content)
    return archive.getvalue()


def as_parquet(columns):
    file = io.BytesIO()
    parquet.write_table(pa.table(columns), file)
    return file.getvalue()


def as_workbook(columns):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Read", "me"])
    sheet = book.create_sheet("Test")
    for row in [list(columns), *zip(*(column.tolist() for column in columns.values()), strict=True)]:
        sheet.append(row)
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize("metric", TARGETS)
def test_targets_are_found_however_they_are_laid_out(search, metric):
    y = TARGETS[metric]
    other = np.random.default_rng(4).choice(y, 700)
    by_id, mixed = np.argsort(IDS), np.random.default_rng(5).permutation(300)
    layouts = {
        "the solution": {"id": IDS, "y": y},
        "the full table": {"id": [*range(1, 701), *IDS], "y": [*other, *y]},
        "renamed and shuffled": {"x": NOISE, "row": IDS[mixed], "answer": y[mixed]},
        "ids as floats": {"id": IDS[mixed] * 1.0, "y": y[mixed]},
        "in the solution's order": {"x": NOISE, "answer": y},
        "in the order of the ids": {"x": NOISE, "answer": y[by_id]},
        "after the training rows": {"x": [0] * 1000, "answer": [*other, *y]},
        "a third of them": {"id": IDS[:100], "y": y[:100]},
        "some left blank": {"id": IDS, "y": [*y[:100], *[""] * 200]},
        "one corrected": {"id": IDS, "y": [next(value for value in y if value != y[0]), *y[1:]]},
        "ids used twice": {"id": [*IDS, *IDS], "y": [*other[:300], *y]},
        "a bare list": "".join(f"{value}\n" for value in y),
    }
    assert [name for name, table in layouts.items() if not search(table, y, metric)] == []


@pytest.mark.parametrize(
    "save",
    [
        lambda table: gzip.compress(as_csv(table).encode()),
        lambda table: as_csv(table).encode("utf-16"),
        lambda table: "Export\n\n" + as_csv(table, ";").replace(".", ",").replace("\n", "\r\n"),
        lambda table: (as_csv(table) + "caf\xe9,one,cell,too,many\n").encode("latin-1"),
        lambda table: zipped({"a.png": b"\x89PNG", "in.zip": zipped({"t.gz": gzip.compress(as_csv(table).encode())})}),
        lambda table: as_parquet(table | {"answer": table["answer"].astype(np.float32)}),
        lambda table: zipped({"notes.txt": "Good luck", "test.parquet": as_parquet(table)}),
        as_workbook,
    ],
    ids=["gzip", "utf-16", "decimal commas", "malformed", "nested", "parquet", "zipped parquet", "second sheet"],
)
def test_targets_are_found_in_every_form(search, save):
    y = TARGETS["rmse"]
    assert '"answer"' in search(save({"id": IDS, "x": NOISE, "answer": y}), y, "rmse")


def test_the_sentence_names_the_file_within_a_zip(search):
    files = {"train.csv": as_csv({"id": IDS - 700, "y": Y[::-1]}), "data/test.csv": as_csv({"id": IDS, "y": Y})}
    assert search(zipped(files)) == 'In "data/test.csv", column "y" holds the targets of test rows.'


def test_classes_under_other_names_and_amounts_in_an_unknown_order(search):
    assert search({"id": IDS, "left": np.where(Y, "stayed", "left")})
    assert search({"x": NOISE, "price": np.sort(TARGETS["rmse"])}, TARGETS["rmse"], "rmse")
    assert search({"price": np.sort([*TARGETS["rmse"], *NOISE + 50])}, TARGETS["rmse"], "rmse")
    assert not search({"row": range(5000)}, np.random.default_rng(4).permutation(5000)[:300], "rmse")


@pytest.mark.parametrize("metric", TARGETS)
def test_ordinary_files_pass(search, metric):
    y = TARGETS[metric]
    other = np.random.default_rng(4).choice(y, 1000)
    files = {
        "train": {"id": range(1, 701), "y": other[:700]},
        "train with the same ids": {"id": range(1, 1001), "y": other},
        "test": {"id": IDS, "x": NOISE},
        "sample": {"id": IDS, "y": [y[0]] * 300},
        "a fair model": {"id": IDS, "y": np.where(NOISE < 0.3, y, other[:300])},
    }
    assert [name for name, table in files.items() if search(table, y, metric)] == []


def test_a_rare_class_is_not_matched_by_a_constant_but_by_itself(search):
    rare = (np.arange(300) % 97 == 5).astype(int)
    assert not search({"id": IDS, "y": [0] * 300}, rare)
    assert search({"id": IDS, "flag": rare}, rare)


def test_training_rows_that_cycle_through_the_classes_like_the_test_rows_pass(search):
    assert not search({"id": range(1, 701), "y": np.arange(700) % 2}, np.arange(300) % 2)


def test_a_tiny_solution_and_its_split(tmp_path):
    for targets in "0101", "0000":
        table = {"id": "1234", "y": targets, "Usage": ["Public", "Public", "Private", "Private"]}
        (tmp_path / "solution.csv").write_text(as_csv(table))
        assert find_targets(Solution.from_file(tmp_path / "solution.csv", "mae"), tmp_path / "solution.csv")


@pytest.mark.parametrize(
    "content", [b"", b"\x89PNG\r\n\x1a\n\0\0", b"PK\x03\x04 cut", b"\x1f\x8b cut", b"PAR1 cut", b'{"id": 1}', b"id,y\n"]
)
def test_what_is_no_table_passes(search, content):
    assert search(content) == ""


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_the_end_of_a_table_too_large_to_read_whole_is_seen(search, monkeypatch, pack):
    monkeypatch.setattr(excerpts, "WINDOW", 1024)
    train = np.random.default_rng(6).integers(0, 2, 30_000)
    assert search(pack(as_csv({"id": [*range(2000, 32_000), *IDS], "y": [*train, *Y]}).encode()))
    assert not search(pack(as_csv({"id": range(30_000), "y": train}).encode()))


def test_real_files(shared_data):
    titanic = Solution.from_file(shared_data / "titanic/solution.csv", "accuracy")
    houses = Solution.from_file(shared_data / "house-prices/solution.csv", "rmsle")
    for solution, folder, names in (
        (titanic, "titanic", ["gender_submission.csv"]),
        (houses, "house-prices", ["train.csv", "test.csv", "sample_submission.csv", "entries/plain.csv"]),
    ):
        assert [name for name in names if find_targets(solution, shared_data / folder / name)] == []
        assert find_targets(solution, shared_data / folder / "solution.csv")
