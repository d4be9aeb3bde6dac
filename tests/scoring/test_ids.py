import numpy as np
import pytest

from scoring import InvalidSubmission, halves
from scoring.values import permutation

TRUTH = [1, 2, 3, 4]
DAYS = ["2024-01-02", "2024-02-01", "2024-01-31", "2024-03-05"]
TIMES = [f"{day} 13:30:00" for day in DAYS]


@pytest.mark.parametrize(
    ("ids", "spelled"),
    [
        (["007", "7", "NA", "null"], ["007", " 7", "NA", "null"]),
        ([2**63 + n for n in TRUTH], [f"{2**63 + n}.0" for n in TRUTH]),
        (["1.0", "2.0", "1e+05", "-4"], [1, "2e0", 100000, "-4.00"]),
        (["é", "b", "c", "d"], ["e\u0301", "b", "c", "d"]),
        (DAYS, ["02/01/2024", "01/02/2024", "31/01/2024", "05/03/2024"]),
        (DAYS, ["1/2/2024", "2/1/2024", "1/31/2024", "3/5/2024"]),
        (DAYS, ["2 Jan 2024", "February 1 2024", "31.01.2024", "2024/03/05 00:00:00"]),
        (TIMES, ["2024-01-02T13:30", "2024-02-01 1:30 PM", "2024-01-31T13:30:00.000Z", "5-Mar-2024 13:30"]),
        ([f"{time}Z" for time in TIMES], [f"{day}T19:00:00+05:30" for day in DAYS]),
        (["09:00", "09:30", "10:00", "13:00"], ["9:00:00", "09:30:00", "10:00 am", "1:00 pm"]),
    ],
)
def test_ids_match_by_value(files, ids, spelled):
    assert files.score(files.halves("mae", TRUTH, ids), TRUTH[::-1], spelled[::-1]) == (0, 0)


@pytest.mark.parametrize(
    ("ids", "spelled", "cause"),
    [
        (["007", "008", "009", "010"], [7, 8, 9, 10], "leading zeros"),
        ([7, 8, 9, 10], ["007", 8, 9, 10], "leading zeros"),
        (list("abcd"), list("ABCD"), "letter case"),
        ([5, 6, 7, 8], [0, 1, 2, 3], "row numbers"),
        ([10**18 + n for n in TRUTH], [1e18] * 4, "rounded"),
        ([10**18 + n for n in TRUTH], [10**18 + n for n in (1, 2, 3, 5)], "not in the test set"),
        ([100, 101, 102, 103], [103, 101, 101, 100], "earlier row"),
        (["1e5", "2e5", "3e5", "4e5"], [100000, 200000, 300000, 400000], "not in the test set"),
        (DAYS[:2] + DAYS[3:] + ["2024-04-06"], ["02/01/2024", "01/02/2024", "05/03/2024", "06/04/2024"], "day first"),
        (DAYS, [45293, 45323, 45322, 45356], "year-month-day"),
        (DAYS, [*DAYS[:3], "2024-02-34"], "not in the test set"),
        (TIMES, [f"{time}+01:00" for time in TIMES], "time zone"),
    ],
)
def test_ids_that_do_not_match(files, ids, spelled, cause):
    with pytest.raises(InvalidSubmission, match=cause):
        files.score(files.halves("mae", TRUTH, ids), TRUTH, spelled)


ID_KINDS = {
    "dense": lambda n: n - 50,
    "sparse": lambda n: n * 10**12,
    "uneven": lambda n: f"row{n}" + "x" * (n % 11),
    "long": lambda n: "y" * 300 + str(n),
}


@pytest.mark.parametrize("kind", ID_KINDS)
@pytest.mark.parametrize("every_hash_collides", [False, True])
def test_shuffled_rows_over_several_blocks(files, monkeypatch, kind, every_hash_collides):
    monkeypatch.setattr(permutation, "_ROWS_AT_ONCE", 1000)
    monkeypatch.setattr(halves, "ROWS_WORTH_A_THREAD", 1000)
    if every_hash_collides:
        monkeypatch.setattr(permutation, "_MULTIPLIER", np.uint64(0))
    solution = files.halves("mae", range(9000), [ID_KINDS[kind](n) for n in range(9000)])
    order = np.random.default_rng(0).permutation(9000).tolist()
    ids = [ID_KINDS[kind](n) for n in order]
    assert files.score(solution, order, ids) == (0, 0)
    ids[order.index(5500)] = ID_KINDS[kind](5511)
    with pytest.raises(InvalidSubmission, match="no row for 1 of"):
        files.score(solution, order, ids)
    ids[order.index(5500)] = ID_KINDS[kind](9999)
    with pytest.raises(InvalidSubmission, match="not in the test set"):
        files.score(solution, order, ids)
