import csv

import pytest

from scoring import InvalidSubmission, Solution


@pytest.mark.parametrize(("competition", "metric"), [("house-prices", "rmsle"), ("titanic", "accuracy")])
def test_every_expected_outcome(shared_data, competition, metric):
    folder = shared_data / competition
    solution = Solution.from_file(folder / "solution.csv", metric)
    entries = list(csv.DictReader((folder / "expected.csv").read_text().splitlines()))
    assert {entry["outcome"] for entry in entries} == {"score", "refuse"}
    for entry in entries:
        if entry["outcome"] == "refuse":
            with pytest.raises(InvalidSubmission, match="row numbers" if "ids-from-one" in entry["file"] else None):
                solution.score(folder / entry["file"])
        else:
            scores = solution.score(folder / entry["file"])
            expected = float(entry["public"]), float(entry["private"])
            assert (scores.public, scores.private) == pytest.approx(expected, abs=1e-12), entry["file"]
