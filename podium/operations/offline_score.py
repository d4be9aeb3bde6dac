"""`podium score`, which needs no site."""

import argparse
import json
import sys
from pathlib import Path

import scoring
from scoring.metrics.registry import find_metric


def main(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(prog="podium score", description="Score a file offline, as the site would.")
    parser.add_argument("--metric", required=True, metavar="NAME", help=", ".join(scoring.METRICS))
    parser.add_argument(
        "--param", action="append", default=[], type=_parameter, metavar="K=V", help="a parameter of the metric"
    )
    parser.add_argument("--solution", required=True, type=Path, metavar="FILE")
    for role in ("id", "weight", "group", "time"):
        parser.add_argument(f"--{role}-column", metavar="NAME", help=f"the solution's column of {role}s")
    parser.add_argument(
        "--label", action="append", dest="labels", metavar="LABEL", help="each class, from lowest to highest"
    )
    parser.add_argument("submission", type=Path, metavar="SUBMISSION")
    options = parser.parse_args(arguments)
    columns = {name: value for name, value in vars(options).items() if name.endswith(("_column", "labels")) and value}
    at_fault = "The solution"
    try:
        params = find_metric(options.metric).check_params(dict(options.param))
        # A solution without a Usage column is split the same way every time, so that two files can be compared.
        solution = scoring.Solution.from_file(options.solution, metric=options.metric, seed=0, **columns, **params)
        at_fault = "The submission"
        scores = solution.score(options.submission)
    except scoring.InvalidFile as refusal:
        sys.exit(f"{at_fault} was refused. {refusal}")
    except (scoring.InvalidMetric, scoring.MetricFailure) as failure:
        sys.exit(str(failure))
    except OSError as error:
        sys.exit(f"{at_fault} cannot be read. {error}")
    for note in filter(None, [*scores.notes, scores.private_error]):
        print(note, file=sys.stderr)
    print(json.dumps({"public": scores.public, "private": scores.private}))


def _parameter(text: str) -> tuple[str, object]:
    name, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError("write it as NAME=VALUE, such as k=3")
    try:
        return name, json.loads(value)
    except ValueError:
        return name, value
