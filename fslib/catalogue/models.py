"""A model names its estimator for each kind of outcome, and perhaps a fast scorer that answers alike."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from fslib.catalogue import references
from fslib.catalogue.entry import Catalogue, Entry


@dataclass(frozen=True)
class Model(Entry):
    estimators: Mapping[str, str] = field(default_factory=dict)  # by task
    settings: Mapping[str, Any] = field(default_factory=dict)  # each goes to the estimators that take it
    fast: str = ""


def _model(
    title: str, description: str, classifier: str = "", regressor: str = "", survival: str = "", **more: Any
) -> Model:
    given = {"classification": classifier, "regression": regressor, "survival": survival}
    estimators = {task: path for task, path in given.items() if path}
    return Model(title, description, tasks=tuple(estimators), estimators=estimators, **more)


MODELS = Catalogue(
    "model",
    {
        "xgboost": _model(
            "XGBoost",
            "Five rounds of boosted trees, as in Shin and Oh.",
            "fslib.models.estimators.boosted:BoostedClassifier",
            "fslib.models.estimators.boosted:BoostedRegressor",
            "fslib.models.estimators.boosted:BoostedSurvival",
            fast="fslib.models.fast:boosting",
            citation=references.CHEN_XGBOOST,
        ),
        "naive_bayes": _model(
            "naive Bayes",
            "A bell curve for each gene and class.",
            "sklearn.naive_bayes:GaussianNB",
            fast="fslib.models.fast:naive_bayes",
        ),
        "knn": _model(
            "nearest neighbours",
            "Asks the five most similar samples.",
            "sklearn.neighbors:KNeighborsClassifier",
            "sklearn.neighbors:KNeighborsRegressor",
            fast="fslib.models.fast:nearest",
        ),
        "svm": _model(
            "linear SVM",
            "The flat boundary with the widest margin.",
            "sklearn.svm:LinearSVC",
            "sklearn.svm:LinearSVR",
        ),
        "logistic": _model(
            "logistic regression",
            "A weighted sum of the genes, turned into a probability.",
            "sklearn.linear_model:LogisticRegression",
            settings={"max_iter": 1000},
            fast="fslib.models.linear:logistic",
        ),
        "cautious_logistic": _model(
            "cautious logistic regression",
            "Logistic regression with its weights held small and extreme values clipped.",
            "fslib.models.estimators.ridge_logistic:RidgeLogistic",
            fast="fslib.models.ridge_logistic:predictor",
        ),
        "tree": _model(
            "decision tree",
            "A series of yes-or-no questions about single genes.",
            "sklearn.tree:DecisionTreeClassifier",
            "fslib.models.registry:shallow_tree",
        ),
        "c45": _model(
            "C4.5 tree",
            "Yes-or-no questions about single genes, pruned to a tree that you can read.",
            "fslib.models.estimators.c45:C45Classifier",
            citation=references.QUINLAN,
        ),
        "ripper": _model(
            "RIPPER rules",
            "A short list of if-then rules that you can read.",
            "fslib.models.estimators.ripper:RipperClassifier",
            citation=references.COHEN,
        ),
        "lda": _model(
            "linear discriminant analysis",
            "A weighted sum that allows for correlation between the genes.",
            "sklearn.discriminant_analysis:LinearDiscriminantAnalysis",
            fast="fslib.models.fast:discriminant",
        ),
        "forest": _model(
            "random forest",
            "The vote of 100 trees, each grown on a resample.",
            "sklearn.ensemble:RandomForestClassifier",
            "sklearn.ensemble:RandomForestRegressor",
        ),
        "extra_trees": _model(
            "extra trees",
            "The vote of 100 trees with random thresholds.",
            "sklearn.ensemble:ExtraTreesClassifier",
            "sklearn.ensemble:ExtraTreesRegressor",
        ),
        "svm_rbf": _model(
            "RBF SVM",
            "A smooth, curved boundary.",
            "sklearn.svm:SVC",
            "fslib.models.estimators.unit_free:UnitFreeSVR",
            settings={"max_iter": 100_000},
        ),
        "neural_net": _model(
            "neural net",
            "One hidden layer of eight units.",
            "sklearn.neural_network:MLPClassifier",
            "sklearn.neural_network:MLPRegressor",
            settings={"hidden_layer_sizes": (8,), "solver": "lbfgs", "alpha": 1.0, "max_iter": 200},
        ),
        "linear": _model(
            "least squares",
            "The weighted sum of the genes that is closest to the outcome.",
            regressor="sklearn.linear_model:LinearRegression",
            fast="fslib.models.fast:least_squares",
        ),
        "ridge": _model(
            "ridge regression",
            "Least squares with the weights held small.",
            regressor="sklearn.linear_model:Ridge",
            fast="fslib.models.fast:least_squares",
        ),
        "cox": _model(
            "ridge Cox regression",
            "A weighted sum of the genes that scales the hazard, with its weights held small.",
            survival="fslib.models.estimators.cox:CoxRegression",
            fast="fslib.models.estimators.cox:predictor",
            citation=references.COX,
        ),
    },
)

_VARIANTS: dict[str, tuple[str, str, dict[str, Any]]] = {
    "naive_bayes_smooth": ("naive_bayes", "smoothed", {"var_smoothing": 0.1}),
    "lda_shrunk": ("lda", "shrunk", {"solver": "lsqr", "shrinkage": 0.5}),
    "logistic_c01": ("logistic", "C = 0.1", {"C": 0.1}),
    "logistic_c10": ("logistic", "C = 10", {"C": 10.0}),
    "svm_c01": ("svm", "C = 0.1", {"C": 0.1}),
    "svm_rbf_c10": ("svm_rbf", "C = 10", {"C": 10.0}),
    "knn_1": ("knn", "k = 1", {"n_neighbors": 1}),
    "knn_9": ("knn", "k = 9", {"n_neighbors": 9}),
    "tree_depth2": ("tree", "depth 2", {"max_depth": 2}),
    "forest_depth3": ("forest", "depth 3", {"max_depth": 3}),
    "extra_trees_depth3": ("extra_trees", "depth 3", {"max_depth": 3}),
    "xgboost_30": ("xgboost", "30 rounds", {"rounds": 30}),
    "neural_net_32": ("neural_net", "32 units", {"hidden_layer_sizes": (32,)}),
    "ridge_10": ("ridge", "alpha = 10", {"alpha": 10.0}),
    "cox_5": ("cox", "alpha = 5", {"alpha": 5.0}),
}
for _name, (_base, _how, _settings) in _VARIANTS.items():
    MODELS[_name] = replace(
        MODELS[_base],
        title=f"{MODELS[_base].title} ({_how})",
        description=f"Another setting of {_base}.",
        settings={**MODELS[_base].settings, **_settings},
    )

CURVE_MODELS = {
    "classification": ("naive_bayes", "knn", "svm", "logistic", "tree"),
    "regression": ("ridge", "knn", "tree"),
    "survival": ("cox",),
}
