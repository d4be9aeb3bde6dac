from itertools import count

import pytest

from scoring import InvalidSolution, InvalidSubmission, Solution


class Files:
    """Writes files without an extension, as the site stores them."""

    def __init__(self, folder):
        self.paths = (folder / str(number) for number in count())

    def new(self):
        return next(self.paths)

    def write(self, content):
        path = self.new()
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def table(self, **columns):
        rows = [columns, *zip(*columns.values(), strict=True)]
        return self.write("".join(",".join(map(str, row)) + "\n" for row in rows))

    def solution(self, content, metric="mae", **options):
        return Solution.from_file(self.write(content), metric, **options)

    def halves(self, metric, targets, ids=None, **options):
        """A solution whose rows are public and private in turn."""
        usage = ["Public", "Private"] * (len(targets) // 2)
        return Solution.from_file(self.table(id=ids or range(len(targets)), y=targets, Usage=usage), metric, **options)

    def score(self, solution, predictions, ids=None):
        scores = solution.score(self.table(id=ids or range(len(predictions)), y=predictions))
        return scores.public, scores.private

    def refusal(self, solution, content):
        with pytest.raises(InvalidSubmission) as caught:
            solution.score(self.write(content))
        return caught.value

    def solution_refusal(self, content, metric="mae", **options):
        with pytest.raises(InvalidSolution) as caught:
            self.solution(content, metric, **options)
        return caught.value


@pytest.fixture
def files(tmp_path):
    return Files(tmp_path)


@pytest.fixture
def solution(files):
    return files.solution("id,price,Usage\n1,10,Public\n2,20,Public\n3,30,Private\n100000,40,Private\n")
