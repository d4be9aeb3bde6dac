"""For each metric: the kind of task, the notebook's own spelling of the score, and a model that suits it."""

from dataclasses import dataclass
from typing import Any

from podium.starter.quoting import literal
from scoring import Metric
from scoring.targets.labels import Labels
from scoring.targets.numbers import Numbers
from scoring.targets.probabilities import ClassScores, IndicatorScores


def _sklearn(function: str, *options: str, on: str = "truth, predicted") -> str:
    return f"return metrics.{function}({', '.join([on, *options, 'sample_weight=weights'])})"


def _rates() -> dict[str, str]:
    scores = {}
    for name in "f1", "fbeta", "precision", "recall":
        function, options = f"{name}_score", ["beta=$beta"] * (name == "fbeta") + ["zero_division=0"]
        scores[name] = _sklearn(function, *options, on="is_positive(truth), is_positive(predicted)")
        for average in "macro", "micro", "weighted":
            scores[f"{name}_{average}"] = _sklearn(function, f'average="{average}"', *options)
    return scores


_CORRELATION = """\
if np.ptp(predicted) == 0:
    return 0.0
covariance = np.cov({}, aweights=weights)
return covariance[0, 1] / np.sqrt(covariance[0, 0] * covariance[1, 1])"""

_SMAPE = """\
size = np.abs(truth) + np.abs(predicted)
return np.average(2 * np.abs(truth - predicted) / np.where(size > 0, size, 1), weights=weights)"""

_GINI = """\
rows = pd.DataFrame({"truth": truth, "predicted": predicted, "weight": 1 if weights is None else weights})
rows["excess"] = rows["weight"] * (truth - np.average(truth, weights=weights))

def lift(order):
    ties = rows.groupby(order)[["weight", "excess"]].sum()
    return (ties["excess"] * (ties["weight"].cumsum() - ties["weight"] / 2)).sum()

return lift("predicted") / lift("truth")"""

_RANKING = """\
def row_score(wanted, listed):
    wanted, listed = set(wanted.split()), listed.split()[:$k]
    places = np.array(sorted(listed.index(item) + 1 for item in wanted if item in listed))
    {}

return np.average(list(map(row_score, truth, predicted)), weights=weights)"""

_SET_F1 = """\
def row_score(wanted, listed):
    wanted, listed = set(wanted.split()), set(listed.split())
    return 2 * len(wanted & listed) / (len(wanted) + len(listed)) if wanted or listed else 1

return np.average(list(map(row_score, truth, predicted)), weights=weights)"""

# The body of `score(truth, predicted, weights)`, with `$name` for a parameter. Other metrics get no notebook.
SCORES = {
    "rmse": _sklearn("root_mean_squared_error"),
    "mse": _sklearn("mean_squared_error"),
    "mae": _sklearn("mean_absolute_error"),
    "median_absolute_error": _sklearn("median_absolute_error"),
    "rmsle": _sklearn("root_mean_squared_error", on="np.log1p(truth), np.log1p(predicted)"),
    "mape": _sklearn("mean_absolute_percentage_error"),
    "smape": _SMAPE,
    "r2": _sklearn("r2_score"),
    "pearson": _CORRELATION.format("truth, predicted"),
    "spearman": _CORRELATION.format("pd.Series(truth).rank(), pd.Series(predicted).rank()"),
    "pinball": _sklearn("mean_pinball_loss", "alpha=$quantile"),
    "mcrmse": _sklearn("root_mean_squared_error"),
    "gini": _GINI,
    "poisson_deviance": _sklearn("mean_poisson_deviance"),
    "gamma_deviance": _sklearn("mean_gamma_deviance"),
    "tweedie_deviance": _sklearn("mean_tweedie_deviance", "power=$power"),
    "accuracy": _sklearn("accuracy_score"),
    "balanced_accuracy": _sklearn("balanced_accuracy_score"),
    **_rates(),
    "mcc": _sklearn("matthews_corrcoef"),
    "cohen_kappa": _sklearn("cohen_kappa_score"),
    "quadratic_weighted_kappa": _sklearn("cohen_kappa_score", "labels=LABELS", 'weights="quadratic"'),
    "auc": _sklearn("roc_auc_score"),
    "mean_column_auc": _sklearn("roc_auc_score"),
    "average_precision": _sklearn("average_precision_score"),
    "brier": _sklearn("mean_squared_error"),
    "log_loss": _sklearn("log_loss", "labels=range(max(len(COLUMNS), 2))"),
    "multiclass_log_loss": _sklearn("log_loss", "labels=range(len(COLUMNS))"),
    "map_at_k": _RANKING.format("return np.sum(np.arange(1, len(places) + 1) / places) / min(len(wanted), $k)"),
    "ndcg_at_k": _RANKING.format(
        "best = np.arange(1, min(len(wanted), $k) + 1)\n"
        "    return np.sum(1 / np.log2(places + 1)) / np.sum(1 / np.log2(best + 1))"
    ),
    "multilabel_f1": _SET_F1,
}

_ON_LOG_SCALE = "model = TransformedTargetRegressor(model, func=np.log1p, inverse_func=np.expm1)  # as the metric does"
_ABSOLUTE = {"mae", "median_absolute_error", "mape", "smape"}
# These reward finding a rare class, which a model of plain likelihood seldom predicts.
_BALANCED = {"balanced_accuracy", "f1", "fbeta", "recall", "f1_macro", "fbeta_macro", "recall_macro"}


@dataclass(frozen=True)
class Recipe:
    metric: Metric
    params: dict[str, Any]
    # The submission's columns after the id.
    columns: list[str]

    @property
    def kind(self) -> str:
        """The name of the template with the answers and the model."""
        target = self.metric.target
        if isinstance(target, IndicatorScores):
            return "flags"
        if isinstance(target, Numbers):
            return "several_numbers" if target.several else "number"
        if isinstance(target, Labels):
            return "grades" if target.ordered else "labels"
        if isinstance(target, ClassScores):
            return "probabilities" if len(self.columns) > 1 else "probability"
        return "lists"

    @property
    def templates(self) -> list[str]:
        has_positive = self.kind in ("probability", "flags") or self.metric.target == Labels(binary=True)
        has_labels = has_positive or self.metric.target.takes_labels
        return ["opening", *["spelling"] * has_labels, *["positive"] * has_positive, self.kind, "closing"]

    @property
    def splitter(self) -> str:
        return "StratifiedKFold" if self.metric.target.takes_labels else "KFold"

    @property
    def model(self) -> str:
        if self.kind not in ("number", "several_numbers", "grades"):
            balance = ', class_weight="balanced"' * (self.metric.name in _BALANCED)
            return f"HistGradientBoostingClassifier(early_stopping=False{balance}, **TREES)"
        trees = f"HistGradientBoostingRegressor({self._loss}, **TREES)"
        if self.metric.name == "rmsle":
            return f"{trees}\n    {_ON_LOG_SCALE}"
        return trees

    @property
    def scorable(self) -> str:
        """Code that blanks the answers on which the metric is undefined, if there can be any."""
        if self.metric.name == "mape":
            return ".where(lambda answer: answer != 0)"
        if isinstance(self.metric.target, Numbers):
            allowed = self.metric.target.ranges(self.params)[0]
            if allowed.low >= -1:
                return f".where(lambda answer: answer {'>' if allowed.excludes_low else '>='} {allowed.low:g})"
        return ""

    @property
    def _loss(self) -> str:
        name = self.metric.name
        if name == "pinball":
            return f'loss="quantile", quantile={literal(self.params["quantile"])}'
        if power := {"poisson_deviance": 1, "gamma_deviance": 2}.get(name, self.params.get("power")):
            return 'loss="poisson"' if power < 2 else 'loss="gamma"'
        return 'loss="absolute_error"' if name in _ABSOLUTE else 'loss="squared_error"'
