"""Calls a custom metric on one split: reads ./request.json and two Arrow files, writes ./result.json."""

import json
import sys
import traceback
from pathlib import Path
from types import ModuleType
from typing import Any

import pandas as pd

MESSAGE_LENGTH = 2000


class ParticipantVisibleError(Exception):
    """In scope for the metric, which may equally define or import a class of this name."""


def new_module(name: str, **members: object) -> ModuleType:
    module = sys.modules[name] = ModuleType(name)
    vars(module).update(ParticipantVisibleError=ParticipantVisibleError, **members)
    return module


def read_frame(path: str) -> pd.DataFrame:
    """With text as objects, which is what metrics written before pandas 3 test for."""
    frame = pd.read_feather(path)
    return frame.astype(dict.fromkeys(frame.select_dtypes(exclude=["number", "bool"]), object))


def call(request: dict[str, Any]) -> float:
    # What metrics written for Kaggle most often import from its helper module.
    new_module(
        "kaggle_metric_utilities",
        HostVisibleError=type("HostVisibleError", (Exception,), {}),
        safe_call_score=lambda function, *arguments, **options: function(*arguments, **options),
    )
    source = request["source"]
    Path("metric.py").write_text(source)
    metric = new_module("metric")
    exec(compile(source, "metric.py", "exec"), vars(metric))
    frames = read_frame("solution.arrow"), read_frame("submission.arrow")
    return float(metric.score(*frames, request["id_column"], **request["params"]))


def outcome(request: dict[str, Any]) -> dict[str, Any]:
    try:
        return {"score": call(request)}
    except BaseException as error:
        if any(kind.__name__ == "ParticipantVisibleError" for kind in type(error).__mro__):
            return {"refusal": str(error)[:MESSAGE_LENGTH]}
        return {"failure": "".join(traceback.format_exception(error, limit=-4))[-MESSAGE_LENGTH:]}


if __name__ == "__main__":
    result = Path("result.json").resolve()
    result.write_text(json.dumps(outcome(json.loads(Path("request.json").read_text()))))
