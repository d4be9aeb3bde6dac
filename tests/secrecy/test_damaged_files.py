"""Whatever has happened to a file, it gets a score or a refusal within a cap on memory and time."""

from pathlib import Path

import pytest

from scoring.children.launch import run_script

SCRIPT = Path(__file__).with_name("mutations.py")
MEMORY_BYTES = 2 << 30
SECONDS = 300
QUICK = {"csv": 200, "zip": 100}
# Reading Parquet or a workbook starts a process each time.
THOROUGH = {"csv": 2000, "gz": 300, "zip": 1000, "parquet": 80, "xlsx": 30}


@pytest.mark.parametrize(
    ("form", "rounds"), [*QUICK.items(), *(pytest.param(*case, marks=pytest.mark.slow) for case in THOROUGH.items())]
)
def test_a_score_or_a_refusal_and_never_a_crash(form, rounds, tmp_path):
    """If the child dies, the file that killed it is left in the test's folder as `submission`."""
    run_script(str(SCRIPT), tmp_path, form, str(rounds), seconds=SECONDS, memory=MEMORY_BYTES)
    lines = (tmp_path / "outcomes.txt").read_text().splitlines()
    assert not [line for line in lines if "FAULT" in line]
    outcomes = [line.split()[1] for line in lines]
    assert len(outcomes) == rounds
    assert outcomes[0] == "scored", "The file is refused before any damage."
    assert len(set(outcomes)) > 1
