"""Usage: mutations.py FORM ROUNDS. Scores seeded mutations of good files, and writes what came of each to outcomes.txt.

A text file is scored against two solutions that differ in their private rows alone, and must fare the same with both.
"""

import gzip
import io
import math
import random
import sys
import traceback
import zipfile
from functools import partial
from pathlib import Path

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq

from scoring import InvalidSubmission, Solution

ROWS = range(24)
IDS = [
    [str(row) for row in ROWS],
    [str(10**20 + row) for row in ROWS],
    [f"é {row:03}" for row in ROWS],
    [f"2024-01-{row + 1:02}" for row in ROWS],
]
# A metric, the values of its solution, and good predictions.
TASKS = [
    ("rmse", ["1.5", "-2", "30"], [1.25, -7.0, 1e3]),
    ("rmsle", ["1", "20", "0"], [1, 25, 0]),
    ("accuracy", ["cat", "dog", "eel"], ["dog", "cat", "eel"]),
    ("auc", ["0", "1", "1"], [0.1, 0.9, 0.5]),
    ("log_loss", ["no", "yes", "no"], [0.25, 0.5, 1.0]),
    ("quadratic_weighted_kappa", ["1", "2", "3"], [2, 1, 3]),
    ("map_at_k", ["a b", "c", "d a"], ["a c", "b", "d e f"]),
    ("levenshtein", ["one", "two", "three"], ["on", "tow", "tree"]),
]
SPLINTERS = [
    *(bytes([byte]) for byte in b",;\t|\n\r\"' \0\xff\x80-.e"),
    *(b"\xef\xbb\xbf", b"\xff\xfe", b"\xed\xa0\x80", b"\xff\xff\xff\x7f", b"\xff" * 8, b"PK\3\4", b"\x1f\x8b", b"PAR1"),
    *(b"nan", b"-inf", b"1e308", b"1e999", b"1e-999", b"9" * 400, b"0x1f", b"1,5", b"TRUE", b"id", b"y", b"[1]"),
    *(
        b"2024-02-30",
        b"0000-00-00",
        b"31/12/9999 25:61",
        b"T23:59+99:00",
        "−١٢²İ".encode(),
        b"," * 3000,
        b"x" * 200_000,
    ),
]


def mutate(content, chance):
    data = bytearray(content)
    for _ in range(chance.choice([1, 1, 1, 2, 5])):
        start = chance.randrange(len(data) + 1)
        end = start + chance.choice([0, 1, 1, 4, 30])
        splinter = chance.choice(SPLINTERS)
        match chance.randrange(7):
            case 0:
                data[start:end] = chance.randbytes(end - start)
            case 1:
                data[start : start + len(splinter)] = splinter
            case 2:
                data[start:end] = data[start:end] * chance.choice([0, 2, 500])
            case 3:
                data[start : start + 1] = bytes(byte ^ 1 << chance.randrange(8) for byte in data[start : start + 1])
            case 4 if chance.random() < 0.3:
                del data[start:]
            case _:
                data[start:end] = splinter
    return bytes(data)


def as_csv(**columns):
    return "".join(",".join(map(str, row)) + "\n" for row in [columns, *zip(*columns.values(), strict=True)]).encode()


def zipped(members):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def workbook_parts(columns):
    book, packed = openpyxl.Workbook(), io.BytesIO()
    for row in [list(columns), *zip(*columns.values(), strict=True)]:
        book.active.append(row)
    book.save(packed)
    with zipfile.ZipFile(packed) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    return parts | {"docProps/core.xml": b"<coreProperties/>"}  # It held the time of day.


def write(form, columns, spoil_inside):
    """A checksum would stop most damage to a container, so what it holds is spoilt before packing too."""
    if form == "parquet":
        packed = io.BytesIO()
        pq.write_table(pa.table(columns), packed, compression="none")
        return spoil_inside(packed.getvalue())
    if form == "xlsx":
        parts, sheet = workbook_parts(columns), "xl/worksheets/sheet1.xml"
        return zipped(parts | {sheet: spoil_inside(parts[sheet])})
    text = spoil_inside(as_csv(**columns))
    return {"csv": text, "gz": gzip.compress(text, mtime=0), "zip": zipped({"a.csv": text})}[form]


def twin_solutions(metric, ids, values):
    for shift in (0, 1):
        truth = [values[(row // 2 + shift * (row % 2)) % 3] for row in ROWS]
        Path("solution").write_bytes(as_csv(id=ids, y=truth, Usage=["Public", "Private"] * (len(ROWS) // 2)))
        yield Solution.from_file("solution", metric)


def told(solution):
    try:
        scores = solution.score("submission")
    except InvalidSubmission as refusal:
        assert str(refusal)
        return refusal.code, str(refusal)
    assert math.isfinite(scores.public), scores
    assert math.isfinite(scores.private), scores
    return "scored", scores.public, scores.notes


def outcome(content, solutions):
    Path("submission").write_bytes(content)
    try:
        first, *others = map(told, solutions)
    except Exception:
        return f"FAULT {traceback.format_exc(limit=-2)!r}"
    return first[0] if all(other == first for other in others) else f"FAULT the twins differ: {first} {others}"


def main(form, rounds):
    tasks = [
        ({"id": ids, "y": good * (len(ROWS) // 3)}, list(twin_solutions(metric, ids, values)))
        for shift in (0, 1)
        for number, (metric, values, good) in enumerate(TASKS)
        for ids in [IDS[(number + shift) % len(IDS)]]
    ]
    with Path("outcomes.txt").open("w", buffering=1) as report:
        for number in range(rounds):
            chance = random.Random(f"{form} {number}")
            columns, solutions = tasks[number % len(tasks)]
            if number == 0:
                content = write(form, columns, bytes)
            elif chance.random() < 0.5:
                content = write(form, columns, partial(mutate, chance=chance))
            else:
                content = mutate(write(form, columns, bytes), chance)
            print(number, outcome(content, solutions[:1] if form in ("parquet", "xlsx") else solutions), file=report)


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
