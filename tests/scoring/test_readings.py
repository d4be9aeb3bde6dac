"""Cells and columns that could be taken for something else."""

import math

import pytest


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1.200", "0.250"], (1.2, 0.25)),
        (["1.200", "25.3"], (1.2, 25.3)),
        (["1.200", "1.025.300"], (1200, 1_025_300)),
        (["1,200", "25,300"], (1.2, 25.3)),
        (["1 200,500", "2,500"], (1200.5, 2.5)),
    ],
)
def test_numbers_between_semicolons(files, cells, values):
    scores = files.halves("mae", [0, 0]).score(files.write("id;y\n0;{}\n1;{}\n".format(*cells)))
    assert (scores.public, scores.private) == values


def test_prices_with_thousands_points_are_not_taken_for_decimals(files):
    assert files.solution_refusal("id;y;Usage\n0;105.000;Public\n1;900;Private\n").code == "ambiguous_numbers"


def test_ignored_rows_have_no_say_in_the_notation(files):
    content = "id,y,t,Usage\n0,TRUE,1,Public\n1,FALSE,2,Private\n2,,,Ignored\n"
    assert files.score(files.solution(content, time_column="t"), [3, 3, 3]) == (2, 3)


def test_labels_with_two_decimals(files):
    scores = files.halves("accuracy", [1, 0]).score(files.write("id;y\n0;1,00\n1;1,00\n"))
    assert (scores.public, scores.private) == (1, 0)


def test_codes_that_are_equal_as_numbers_are_not_merged(files):
    content = "id,y,Usage\n0,1.1,Public\n1,1.10,Private\n"
    assert files.solution_refusal(content, "accuracy").code == "ambiguous_labels"
    assert files.score(files.solution(content, "accuracy", labels=["1.1", "1.10"]), ["1.1", "1.1"]) == (1, 0)


@pytest.mark.parametrize(("stray", "code"), [("#DIV/0!", "missing_values"), ("about 0", "unknown_labels")])
def test_a_stray_cell_is_no_third_class(files, stray, code):
    content = "id,y\n" + "".join(f"{row},{row % 2}\n" for row in range(100)) + f"100,{stray}\n"
    assert files.solution_refusal(content, "accuracy").code == code


def test_probabilities_are_no_classes(files):
    assert files.solution_refusal("id,y\n0,0.1\n1,0.5\n2,1\n3,0.25\n", "log_loss").code == "undefined_metric"


def test_class_columns_named_by_floats(files):
    solution = files.halves("log_loss", [0, 1, 0, 2])
    scores = solution.score(files.write("2.0,id,0.0,1.0\n" + "".join(f"0.25,{row},0.5,0.25\n" for row in range(4))))
    assert (scores.public, scores.private) == pytest.approx((math.log(2), math.log(4)))


def test_a_header_as_r_respells_it_and_in_windows_1252(files):
    solution = files.solution("id,Coût total,Usage\n0,1,Public\n1,2,Private\n")
    content = "id,Coût.total\n0,4\n1,4\n"
    assert solution.score(files.write(content)).public == 3
    assert "CSV UTF-8" in str(files.refusal(solution, content.encode("cp1252")))


def test_a_split_under_another_name_is_kept(files):
    solution = files.solution("id,y,split\n0,1,Public\n1,2,Public\n2,3,Public\n3,10,Private\n")
    assert files.score(solution, [0, 0, 0, 0]) == (2, 10)


@pytest.mark.parametrize(
    ("content", "metric", "columns"),
    [
        ("Image,Id\na.jpg,w1\nb.jpg,w2\nc.jpg,w1\nd.jpg,w2\n", "map_at_k", ["Image", "Id"]),
        ("sales,day\n5,2024-01-01\n7,2024-01-02\n9,2024-01-03\n4,2024-01-04\n", "mae", ["day", "sales"]),
        ("id,school\n1,Public\n2,Private\n3,Public\n4,Private\n", "accuracy", ["id", "school"]),
    ],
)
def test_which_column_is_the_id_and_which_the_target(files, content, metric, columns):
    assert files.solution(content, metric).summary()["submission_columns"] == columns
