"""Usage: workbook_to_csv.py BYTES ROWS. Writes each visible sheet of ./workbook as CSV, and their names as JSON.

It stops once it has written more than BYTES. ROWS of 0 means every row.
"""

import csv
import json
import sys
from pathlib import Path

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum


def as_text(cell: object) -> object:
    return int(cell) if isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e15 else cell


def convert(room: int, rows: int | None) -> list[str]:
    with Path("workbook").open("rb") as file:
        workbook = CalamineWorkbook.from_filelike(file)
    names = [
        sheet.name
        for sheet in workbook.sheets_metadata
        if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
    ]
    for index, name in enumerate(names):
        with Path(f"{index}.csv").open("w", newline="", encoding="utf-8") as output:
            writer = csv.writer(output)
            for row in workbook.get_sheet_by_name(name).to_python(skip_empty_area=False, nrows=rows):
                room -= writer.writerow(map(as_text, row))
                if room < 0:
                    return names[: index + 1]
    return names


if __name__ == "__main__":
    Path("sheets.json").write_text(json.dumps(convert(int(sys.argv[1]), int(sys.argv[2]) or None)))
