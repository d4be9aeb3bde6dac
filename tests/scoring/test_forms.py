"""The same predictions in every form give the same score; a file past a limit is refused."""

import gzip
import io
import random
import zipfile
from datetime import date

import openpyxl
import pandas as pd
import pytest

from scoring import MAX_UPLOAD_BYTES, InvalidFile, InvalidSubmission, preview_table, read_table

CLEAN = "id,price\n1,11.5\n2,1020.25\n3,-3\n100000,40\n"
EXPECTED = (500.875, 16.5)
ROWS = [["id", "price"], [1, 11.5], [2, 1020.25], [3, -3], [100000, 40]]


def zipped(members, method=zipfile.ZIP_DEFLATED):
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return output.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        if isinstance(rows, dict):
            for cell, value in rows.items():
                sheet[cell] = value
        else:
            for row in rows:
                sheet.append(row)
    output = io.BytesIO()
    book.save(output)
    return output.getvalue()


def frame():
    return pd.read_csv(io.StringIO(CLEAN))


FORMS = {
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "no final newline": CLEAN.rstrip(),
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16 with tabs": CLEAN.replace(",", "\t").encode("utf-16"),
    "utf-16 big-endian": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "header case": CLEAN.replace("id,price", " ID , Price "),
    "swapped and shuffled": "price,id\n40,100000\n11.5,1\n-3,3\n1020.25,2\n",
    "quotes": frame().to_csv(index=False, quoting=1),
    "spaces": CLEAN.replace(",", " , "),
    "spaces before quotes": frame().to_csv(index=False, quoting=1).replace(",", ", "),
    "spaces before a later quote": 'id, price, why\n1, 11.5, a\n"2", "1020.25", "b, ""c"""\n3, -3, d\n100000, 40, e\n',
    "windows-1252 remarks": "id;price;why\n1;11,5;é\n2;1020,25;€\n3;-3;\n100000;40;\n".encode("cp1252"),
    "blank rows": "\n" + CLEAN.replace("\n2", "\n\n  \n,\n2") + "\n,\n \n",
    "title": "My best model, v2\n\n" + CLEAN,
    "long preamble": "# note\n" * 20 + CLEAN,
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "quoted decimal commas": 'id,price\n1,"11,5"\n2,"1020,25"\n3,-3\n100000,40\n',
    "thousands commas": CLEAN.replace("1020.25", '"1,020.25"'),
    "thousands points": "id;price\n1;11,5\n2;1.020,25\n3;−3\n100000;40\n",
    "pandas index": frame().to_csv(),
    "pandas index twice": pd.read_csv(io.StringIO(frame().to_csv())).to_csv(),
    "R write.table": '"id" "price"\n"1" 1 11.5\n"2" 2 1020.25\n"3" 3 -3\n"4" 1e+05 40\n',
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "trailing separators below the header": CLEAN.replace("\n", ",\n").replace("price,", "price"),
    "float ids": frame().astype(float).to_csv(index=False),
    "numpy savetxt": frame().astype(float).to_csv(index=False, float_format="%.18e"),
    "extra column of latin-1": frame().assign(remark="é\nè").to_csv(index=False).encode("latin-1"),
    "gzip": gzip.compress(CLEAN.encode()),
    "gzip in two parts": gzip.compress(CLEAN[:20].encode()) + gzip.compress(CLEAN[20:].encode()),
    "macOS zip": zipped({"out/": "", "out/a.csv": CLEAN, "__MACOSX/out/._a.csv": "x", "out/.DS_Store": "x"}),
    "parquet": frame().to_parquet(),
    "parquet with the id as index": frame().astype({"price": "float32"}).set_index("id").to_parquet(),
    "parquet of text, zipped": zipped({"a": frame().astype(str).astype("category").to_parquet()}),
    "parquet with delta encoding": frame()
    .astype(str)
    .to_parquet(use_dictionary=False, column_encoding="DELTA_BYTE_ARRAY"),
    "line ends doubled by Windows": CLEAN.replace("\n", "\r\r\n"),
    "xlsx": workbook(data=ROWS),
    "xlsx with notes and an offset": workbook(notes=[["Read me"]], data=[["Title"], [], *([None, *r] for r in ROWS)]),
}


@pytest.mark.parametrize("form", FORMS)
def test_same_score(files, solution, form):
    scores = solution.score(files.write(FORMS[form]))
    assert (scores.public, scores.private) == EXPECTED


@pytest.mark.parametrize(
    ("form", "note"),
    [
        ("title", "above the header"),
        ("decimal commas", "decimal marks"),
        ("pandas index", "row index"),
        ("float ids", "by value"),
        ("blank rows", "blank rows"),
    ],
)
def test_reinterpretations_are_noted(files, solution, form, note):
    assert note in " ".join(solution.score(files.write(FORMS[form])).notes)


REFUSED = [
    ("empty_file", ""),
    ("empty_file", zipped({})),
    ("no_rows", "id,price\n"),
    ("no_rows", "id,price\n,\n"),
    ("missing_columns", CLEAN.partition("\n")[2]),
    ("duplicate_columns", "id,price,price\n1,2,3\n"),
    ("ragged_rows", CLEAN.replace(".", ",")),
    ("ambiguous_numbers", 'id,price\n1,"1,500"\n2,20\n3,30\n100000,40\n'),
    ("ambiguous_numbers", "id;price\n1;1.500\n2;20.250\n3;30\n100000;40\n"),
    ("ragged_rows", "id,price,\n1,11,5\n2,20,\n3,30,\n100000,40,\n"),
    ("not_numbers", "id;price\n1;1,5\n2;2.5\n3;30\n100000;40\n"),
    ("malformed", CLEAN.replace("11.5", '"11.5')),
    ("not_text", CLEAN.replace("40", "4é").encode("latin-1")),
    ("not_text", b"\x89PNG\x00\x01\x02\xff" * 9),
    ("unsupported_form", '{"id": [1, 2], "price": [3, 4]}'),
    ("unsupported_form", gzip.compress(gzip.compress(gzip.compress(CLEAN.encode())))),
    ("unsupported_form", zipped({"a": CLEAN}, zipfile.ZIP_BZIP2)),
    ("unsupported_form", pd.DataFrame({"id": [1], "price": [[1, 2]]}).to_parquet()),
    ("damaged", gzip.compress(CLEAN.encode())[:-9]),
    ("damaged", zipped({"a": CLEAN})[:-30]),
    ("damaged", frame().to_parquet()[:-30]),
    ("damaged", zipped({"xl/workbook.xml": "<"})),
    ("damaged", workbook(far={"A1": "id", "XFD1048576": 1})),
    ("several_files", zipped({"a.csv": CLEAN, "b.csv": CLEAN})),
    ("several_files", workbook(first=ROWS, second=ROWS)),
    ("too_large", gzip.compress(b"0" * (1 << 20)) * 4000),
    ("too_large", zipped({"a": b"0" * (40 << 20)})),
    ("too_large", pd.DataFrame({"id": pd.Categorical(["x" * 99_999] * 9999), "price": 1}).to_parquet()),
    ("too_many_rows", "id,price\n" + "1,1\n" * 1_200_000),
    ("too_many_rows", "id,price" + ",x" * 900 + "\n" * 1_000_000 + "1,1"),
    ("too_many_columns", "id,price" + ",x" * 5000 + "\n1,1\n"),
]


@pytest.mark.parametrize(("code", "content"), REFUSED, ids=[code for code, _ in REFUSED])
def test_refused(files, solution, code, content):
    assert files.refusal(solution, content).code == code


def test_an_oversized_upload_is_not_read(files, solution):
    path = files.new()
    with path.open("wb") as file:
        file.truncate(MAX_UPLOAD_BYTES + 1)
    with pytest.raises(InvalidSubmission, match="500 MB"):
        solution.score(path)


def test_row_numbers_count_titles_and_blank_rows(files, solution):
    error = files.refusal(solution, "Title\nid,price\n1,1\n\n \n2,x\n3,3\n100000,4\n")
    assert '"x" in row 6' in str(error)


@pytest.mark.filterwarnings("error")
def test_damaged_files_never_crash(files, solution):
    chance = random.Random(5)
    forms = [content for name, content in FORMS.items() if not name.startswith(("xlsx", "parquet"))]
    refused = 0
    for _ in range(600):
        content = chance.choice(forms)
        data = bytearray(content.encode() if isinstance(content, str) else content)
        for _ in range(chance.randint(1, 3)):
            at = chance.randrange(len(data))
            data[at : at + chance.randint(0, 2)] = bytes([chance.choice(b'\0\n\r",;. -e019\xff')])
        path = files.write(bytes(data))
        for read in solution.score, read_table, preview_table:
            try:
                read(path)
            except InvalidFile:
                refused += 1
    assert refused > 300


SOURCE = {"code": ["007", "NA"], "note": ["a, b", "two\nlines"], "day": ["2024-01-31", ""]}


@pytest.mark.parametrize(
    "content",
    [
        pd.DataFrame(SOURCE).to_csv(index=False),
        "Export of claims\n\n" + pd.DataFrame(SOURCE).to_csv(index=False, sep=";"),
        gzip.compress(pd.DataFrame(SOURCE).to_csv(index=False, sep="\t").encode("utf-16")),
        pd.DataFrame({**SOURCE, "day": [date(2024, 1, 31), None]}).to_parquet(),
        workbook(data=[list(SOURCE), ["007", "a, b", date(2024, 1, 31)], ["NA", "two\nlines", None]]),
    ],
    ids=["csv", "title", "gzip", "parquet", "xlsx"],
)
def test_source_tables_keep_their_text(files, content):
    path = files.write(content)
    assert read_table(path).to_pydict() == SOURCE
    assert preview_table(path, 1) == (list(SOURCE), [["007", "a, b", "2024-01-31"]])


@pytest.mark.parametrize(
    ("content", "names", "rows"),
    [
        ("a,,c\n1,2,3\n4,5,6\n", ["a", "Unnamed: 1", "c"], 2),
        ("a,,c\nx,y,z\nu,v,w\n", ["a", "Unnamed: 1", "c"], 2),
        ("a,b\nx,NA\n\ny,NA\nz,1\n", ["a", "b"], 3),
        ("a,b\n1,2\n\nid,x\n", ["a", "b"], 2),
        ("word,kind\nid,noun\nusage,noun\n", ["word", "kind"], 2),
        ("Made by,Ann\nDate,today\n\nkey,value\nx,1\ny,2\n", ["key", "value"], 2),
        ("name\nAnn\nBo\n", ["name"], 2),
    ],
)
def test_no_data_row_is_taken_for_the_header(files, content, names, rows):
    table = read_table(files.write(content))
    assert (table.column_names, table.num_rows) == (names, rows)


def test_a_preview_reads_only_the_start(files):
    damaged_at_the_end = gzip.compress(b"a,b\n" + b"1,2\n" * 2_000_000)[:-20]
    assert preview_table(files.write(damaged_at_the_end), 2) == (["a", "b"], [["1", "2"], ["1", "2"]])


def test_a_parquet_footer_on_which_arrow_aborts_leaves_this_process_alive(files, solution):
    whole = frame().to_parquet()
    # The column becomes required, which its statistics contradict.
    damaged = whole.replace(b"%\x02\x18\x02id", b"%\x00\x18\x02id")
    assert damaged != whole
    assert files.refusal(solution, damaged).code == "damaged"
