"""Usage: parquet_to_arrow.py BYTES ROWS COLUMNS. Writes ./parquet as ./cells.arrow, and what it is like as JSON.

It stops once it has written more than BYTES or at least ROWS, and writes no cells of more than COLUMNS columns.
"""

import json
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

import pyarrow as pa
from pyarrow import parquet

BATCH_CELLS = 1 << 20


def as_cells(column: pa.Array) -> pa.Array | None:
    """None for lists, records and bytes that are no text."""
    if column.type == pa.float64():
        return column
    # Narrower floats pass through their shortest spelling, as they do on the way into a CSV file.
    with suppress(pa.ArrowInvalid, pa.ArrowNotImplementedError):
        return column.cast(pa.string())
    return None


def convert(room: int, most_rows: int, most_columns: int) -> dict[str, Any]:
    file = parquet.ParquetFile("parquet", pre_buffer=False)
    fields = file.schema_arrow
    unreadable: set[int] = set()
    schema = pa.schema([("", pa.float64() if kind == pa.float64() else pa.string()) for kind in fields.types])
    with pa.ipc.new_file("cells.arrow", schema) as writer:
        rows = min(most_rows, max(BATCH_CELLS // max(len(fields), 1), 1))
        for batch in file.iter_batches(rows, use_threads=False) if len(fields) <= most_columns else ():
            columns = list(map(as_cells, batch.columns))
            unreadable.update(place for place, column in enumerate(columns) if column is None)
            filled = [pa.nulls(len(batch), pa.string()) if column is None else column for column in columns]
            cells = pa.RecordBatch.from_arrays(filled, schema=schema)
            writer.write_batch(cells)
            room, most_rows = room - cells.nbytes, most_rows - len(cells)
            if room < 0 or most_rows <= 0:
                break
    return {"names": fields.names, "rows": file.metadata.num_rows, "unreadable": sorted(unreadable), "fits": room >= 0}


if __name__ == "__main__":
    try:
        about = convert(*map(int, sys.argv[1:]))
    except MemoryError:
        about = {"fits": False}
    Path("about.json").write_text(json.dumps(about))
