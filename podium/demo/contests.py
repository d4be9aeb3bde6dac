"""The demo's two competitions: data that scikit-learn ships, and the models that play the teams."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from sklearn import datasets
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.ensemble import (
    ExtraTreesClassifier,
    ExtraTreesRegressor,
    GradientBoostingRegressor,
    RandomForestClassifier,
    RandomForestRegressor,
)
from sklearn.linear_model import BayesianRidge, HuberRegressor, Lasso, LogisticRegression, Ridge
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor, NearestCentroid
from sklearn.svm import SVC, SVR
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor


@dataclass(frozen=True)
class Contest:
    slug: str
    title: str
    tagline: str
    overview: str
    metric: str
    target: str
    load: Callable[..., Any]
    test_share: float
    revealed: bool
    benchmark: tuple[str, Any]
    # Each team tries one model at several values of one setting.
    teams: dict[str, tuple[Any, str, list[Any]]]


SIMULATED = "The teams marked *simulated* are scikit-learn models. Their files were scored as yours will be."

DIGITS = Contest(
    slug="demo-digits",
    title="Demo: read handwritten digits",
    tagline="Join, send the sample file, and see your rank within a minute.",
    overview=f"""\
Each row is an 8 × 8 picture of a handwritten digit, with 64 grey levels from 0 to 16. Predict `digit` for every row of
`test.csv`.

## Try it

1. Join, and download `sample_submission.csv` from the Data tab.
2. Drop it on the Submit tab.
3. Train a model on `train.csv` and do better.

{SIMULATED}

The data is *Optical Recognition of Handwritten Digits* by E. Alpaydin and C. Kaynak, as scikit-learn ships it.
""",
    metric="accuracy",
    target="digit",
    load=datasets.load_digits,
    test_share=0.7,
    revealed=False,
    benchmark=("Most common digit", DummyClassifier()),
    teams={
        "Support vectors": (SVC(), "C", [0.3, 1, 10]),
        "Nearest neighbours": (KNeighborsClassifier(), "n_neighbors", [15, 5, 1]),
        "Random forest": (RandomForestClassifier(random_state=0), "n_estimators", [5, 40]),
        "Extra trees": (ExtraTreesClassifier(random_state=0), "n_estimators", [5, 40]),
        "Logistic regression": (LogisticRegression(max_iter=2000), "C", [0.0001, 0.01]),
        "Linear discriminant": (LinearDiscriminantAnalysis(solver="lsqr"), "shrinkage", [0.9, 0.1]),
        "Naive Bayes": (GaussianNB(), "var_smoothing", [1e-9, 0.05]),
        "Decision tree": (DecisionTreeClassifier(random_state=0), "max_depth", [4, 10]),
        "Nearest centroid": (NearestCentroid(), "metric", ["euclidean"]),
    },
)

DIABETES = Contest(
    slug="demo-diabetes",
    title="Demo: predict the course of diabetes",
    tagline="A finished competition. See how the ranks moved when the private rows were revealed.",
    overview=f"""\
Ten measurements of each of 442 patients were taken at the start of a study. Predict `progression`, a measure of the
disease one year later.

The public board used few rows, so luck had a say in it. Compare it with the final one.

{SIMULATED}

The data is from Efron, Hastie, Johnstone and Tibshirani, *Least Angle Regression* (2004), as scikit-learn ships it.
""",
    metric="rmse",
    target="progression",
    load=datasets.load_diabetes,
    test_share=0.5,
    revealed=True,
    benchmark=("Mean of the training rows", DummyRegressor()),
    teams={
        "Ridge": (Ridge(), "alpha", [3, 1, 0.1]),
        "Lasso": (Lasso(), "alpha", [1, 0.1]),
        "Bayesian ridge": (BayesianRidge(), "max_iter", [300]),
        "Huber": (HuberRegressor(max_iter=2000), "epsilon", [1.1, 2]),
        "Support vectors": (SVR(), "C", [1, 30, 300]),
        "Nearest neighbours": (KNeighborsRegressor(), "n_neighbors", [3, 10, 25]),
        "Random forest": (RandomForestRegressor(40, random_state=0), "min_samples_leaf", [1, 8]),
        "Extra trees": (ExtraTreesRegressor(40, random_state=0), "min_samples_leaf", [1, 5]),
        "Gradient boosting": (GradientBoostingRegressor(random_state=0), "max_depth", [5, 3, 1]),
        "Decision tree": (DecisionTreeRegressor(random_state=0), "max_depth", [8, 3]),
    },
)

CONTESTS = (DIGITS, DIABETES)
