"""A compiled solution: one Arrow table, with everything else in its metadata."""

import json
import os
import tempfile
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import pyarrow as pa

from scoring.errors import InvalidSolution
from scoring.targets.base import Layout

FORMAT_VERSION = 1
_KEY = b"podium.solution"


@dataclass(frozen=True)
class Spec:
    """The table's columns are id, usage, target0, target1 and so on, and where they apply code (the class), weight,
    group and time (ranks from 0), and group_text and time_text (as written)."""

    metric: str
    higher_is_better: bool
    source: str | None
    params: dict[str, Any]
    id_column: str
    id_kind: str
    target_columns: list[str]
    weight_column: str | None
    group_column: str | None
    time_column: str | None
    layout: Layout
    split: str
    notes: list[str]


def write_compiled(path: Path, spec: Spec, table: pa.Table) -> None:
    table = table.replace_schema_metadata({_KEY: json.dumps({"version": FORMAT_VERSION, **asdict(spec)})})
    # Renamed into place: a process that has the old file mapped must never see it change.
    handle, name = tempfile.mkstemp(dir=path.parent, prefix=".compiling-")
    try:
        with pa.ipc.new_file(name, table.schema) as writer:
            writer.write_table(table)
        os.fsync(handle)
        Path(name).replace(path)
    finally:
        os.close(handle)
        Path(name).unlink(missing_ok=True)


def read_compiled(path: Path) -> tuple[Spec, pa.Table]:
    try:
        with pa.memory_map(str(path)) as file:
            table = pa.ipc.open_file(file).read_all()
        fields = json.loads((table.schema.metadata or {})[_KEY])
    except (pa.ArrowInvalid, KeyError) as error:
        raise InvalidSolution("The file is not a compiled solution.", "damaged") from error
    if (version := fields.pop("version")) != FORMAT_VERSION:
        cause = f"The solution was compiled in format {version}, and this version reads format {FORMAT_VERSION}."
        raise InvalidSolution(f"{cause} Upload the solution again.", "format_version")
    return Spec(**{**fields, "layout": Layout(**fields["layout"])}), table.replace_schema_metadata()
