"""What is refused in a submission's values, and that no refusal or note gives anything away."""

import pytest

from scoring import InvalidSubmission


def test_all_problems_come_at_once(files, solution):
    error = files.refusal(solution, "id,price\n1,\n1,inf\n9,abc\n2,1e200\n")
    assert error.code == "missing_ids"
    assert str(error).splitlines() == [
        'The file has no row for 2 of the 4 test ids: "3", "100000".',
        'Column "id" has 1 row whose id is not in the test set: "9" in row 4.',
        'Column "id" has 1 row with an id that an earlier row has: "1" in row 3. Give each id one row.',
        'Column "price" has 1 row with no value: row 2.',
        'Column "price" has 1 row with a missing or infinite value: "inf" in row 3.',
        'Column "price" has 1 row without a readable number: "abc" in row 4. Write plain numbers, such as -1234.5.',
        'Column "price" has 1 row with a value above 1e+140: "1e200" in row 5.',
    ]


@pytest.mark.parametrize(
    ("metric", "truth", "value", "code"),
    [
        ("rmsle", [1, 1, 2, 2], -1, "out_of_range"),
        ("poisson_deviance", [0, 0, 2, 2], 0, "out_of_range"),
        ("log_loss", [0, 0, 1, 1], 1.01, "out_of_range"),
        ("auc", [0, 0, 1, 1], "nan", "missing_values"),
        ("auc", [0, 0, 1, 1], "", "empty_values"),
        ("accuracy", [0, 0, 1, 1], 0.7, "probabilities"),
        ("accuracy", [0, 1, 2, 3], 0.7, "probabilities"),
        ("accuracy", [0, 1, 2, 3], "1e-05", "probabilities"),
        ("accuracy", [0, 0, 1, 1], 2, "unknown_labels"),
        ("accuracy", [0, 1, 2, 3], "NA", "missing_values"),
        ("quadratic_weighted_kappa", [0, 1, 2, 3], "high", "not_numbers"),
        ("map_at_k", [0, 1, 2, 3], '"[1, 2]"', "list_format"),
    ],
)
def test_bad_values(files, metric, truth, value, code):
    assert files.refusal(files.halves(metric, truth), f"id,y\n0,1\n1,1\n2,1\n3,{value}\n").code == code


def test_a_row_of_zero_probabilities(files):
    error = files.refusal(files.halves("multiclass_log_loss", ["a", "b"]), "id,a,b\n0,1,0\n1,0,0\n")
    assert "row 3" in str(error)


@pytest.mark.parametrize(
    ("truth", "given", "expected"),
    [
        ([1, 1, 0, 0], ["1.0", "TRUE", "false", "0.000000000000000000e+00"], (1, 1)),
        (["True", "True", "False", "False"], [1, 1, 0, 1], (1, 0.5)),
        (["NA", "EU", "AS", "NA"], ["NA", " eu", "unheard of", "NA"], (0.5, 1)),
        (["sea bird", "dog", "cat", "dog"], ["sea\xa0bird", "ｄｏｇ", "Cat", "dog."], (1, 0.5)),
        (["007", "7", "8", "9"], [7, 7, 8, 9], (0.5, 1)),
        ([0.5, 1, 1.5, 2], ["0.50", "1.0", '"1,5"', 2.5], (1, 0.5)),
    ],
)
def test_label_spellings(files, truth, given, expected):
    assert files.score(files.halves("accuracy", truth), given) == expected


def test_listed_labels_may_differ_in_case_alone(files):
    solution = files.halves("accuracy", list("aAbb"), labels=["a", "A", "b", "c"])
    assert files.score(solution, list("aacb")) == (0.5, 0.5)
    with pytest.raises(InvalidSubmission, match="unknown label"):
        files.score(solution, list("aAbz"))


def observed(files, solution, content):
    sample = files.new()
    solution.write_sample(sample)
    try:
        scores = solution.score(files.write(content))
    except InvalidSubmission as error:
        return sample.read_text(), str(error)
    return sample.read_text(), scores.public, scores.notes


@pytest.mark.parametrize("metric", ["accuracy", "f1_macro", "mcc", "balanced_accuracy"])
@pytest.mark.parametrize("given", ["Ant", "ant", "NA", "1.0", "0.5", ""])
def test_nothing_observable_depends_on_private_labels(files, metric, given):
    content = f"id,y\n0,cat\n1,dog\n2,{given}\n3,cat\n4,eel\n5,{given}\n"
    seen = [
        observed(files, files.halves(metric, ["cat", one, "dog", other, "eel", "cat"]), content)
        for one, other in [("dog", "eel"), ("ant", "NA"), ("1", "Ant")]
    ]
    assert seen[0] == seen[1] == seen[2]


@pytest.mark.parametrize("content", ["id,y\n9,1\n", "id,y\n1,1\n2,\n3,x\n4,-5\n5,1\n"])
def test_refusals_show_neither_the_split_nor_the_order_of_the_solution(files, content):
    one = files.solution("id,y,Usage\n1,1,Public\n2,2,Private\n3,,Ignored\n4,4,Public\n5,5,Private\n", "rmsle")
    other = files.solution("id,y,Usage\n5,9,Public\n3,8,Private\n4,7,Ignored\n2,6,Ignored\n1,5,Private\n", "rmsle")
    assert observed(files, one, content) == observed(files, other, content)
