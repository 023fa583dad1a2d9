"""A metric is the function of the same name in ``fslib.outcomes.metrics``."""

from dataclasses import dataclass
from math import inf

from fslib.catalogue.entry import CLASSES, NUMBERS, TIMES, Catalogue, Entry


@dataclass(frozen=True)
class Metric(Entry):
    counted: bool = False  # computed from the confusion matrix
    ideal: float = 1.0  # 0 for an error, which is minimised
    reported: bool = True  # has an interval, so it can be the estimate; otherwise only a search criterion
    bounds: tuple[float, float] = (0, 1)  # of a reported metric

    @property
    def sign(self) -> int:
        return 1 if self.ideal else -1

    def shown(self, value: float) -> str:
        """The value as a sentence gives it."""
        if value <= -10:  # one wild error sends R² into the millions, and the figure means nothing
            return "far below 0"
        if self.ideal or abs(value) >= 1:
            return f"{value:z.2f}"
        return f"{value:.2g}"


def _counted(title: str, description: str, *, ideal: float = 1, reported: bool = True) -> Metric:
    return Metric(title, description, tasks=CLASSES, counted=True, ideal=ideal, reported=reported)


def _at_horizon(title: str, description: str, *, ideal: float = 1) -> Metric:
    """Shown beside the C-index, but offered to no search."""
    return Metric(title, description, tasks=(), ideal=ideal, reported=False)


METRICS = Catalogue(
    "metric",
    {
        "auc": Metric("AUC", "The chance that a case scores above a control; 0.5 is a guess.", tasks=CLASSES),
        "accuracy": _counted("accuracy", "The share of samples given their own class."),
        "balanced_accuracy": _counted("balanced accuracy", "Accuracy with every class counted equally."),
        "sensitivity": _counted("sensitivity", "The share of cases that are detected."),
        "specificity": _counted("specificity", "The share of controls that are cleared."),
        "precision": _counted("precision", "The share of positive calls that are right."),
        "recall": _counted("recall", "Another name for sensitivity."),
        "f1": _counted("F1", "The harmonic mean of precision and recall."),
        "mcc": Metric(
            "MCC",
            "The correlation of called and true classes; 0 is a guess.",
            tasks=CLASSES,
            counted=True,
            bounds=(-1, 1),
        ),
        "kappa": _counted("kappa", "Accuracy beyond that of a guess.", reported=False),
        "ber": _counted(
            "balanced error", "1 minus the mean of sensitivity and specificity.", ideal=0, reported=False
        ),
        "one_minus_precision": _counted(
            "1 − precision", "The share of positive calls that are wrong.", ideal=0, reported=False
        ),
        "sensitivity_plus_specificity": _counted(
            "sensitivity + specificity", "Their sum.", ideal=2, reported=False
        ),
        "auprc": Metric("AUPRC", "The area under the precision-recall curve.", tasks=CLASSES, reported=False),
        "partial_auc": Metric(
            "partial AUC",
            "The mean sensitivity at a specificity of 0.7 or more.",
            tasks=CLASSES,
            reported=False,
        ),
        "ordinal_concordance": Metric(
            "concordance over ordered pairs",
            "The chance that, of two samples from different classes, the later class's is placed later.",
            tasks=(),
            reported=False,
        ),
        "rae": Metric(
            "relative absolute error",
            "MAE, against that of the mean.",
            tasks=NUMBERS,
            ideal=0,
            reported=False,
        ),
        "rrse": Metric(
            "root relative squared error",
            "RMSE, against that of the mean.",
            tasks=NUMBERS,
            ideal=0,
            reported=False,
        ),
        "r2": Metric(
            "R²",
            "The share of the outcome's variance that is predicted; 0 is a guess.",
            tasks=NUMBERS,
            bounds=(-inf, 1),
        ),
        "mae": Metric(
            "MAE", "The mean absolute error, in the outcome's units.", tasks=NUMBERS, ideal=0, bounds=(0, inf)
        ),
        "rmse": Metric(
            "RMSE",
            "The root mean squared error, in the outcome's units.",
            tasks=NUMBERS,
            ideal=0,
            bounds=(0, inf),
        ),
        "correlation": Metric(
            "correlation", "Pearson's r between predicted and true values.", tasks=NUMBERS, bounds=(-1, 1)
        ),
        "c_index": Metric(
            "C-index",
            "The chance that, of two patients, the one with the earlier event has the higher risk; "
            "0.5 is a guess.",
            tasks=TIMES,
        ),
        "uno_c": _at_horizon("Uno's C", "The C-index for events up to the horizon, weighted for censoring."),
        "auc_at_horizon": _at_horizon(
            "AUC at the horizon",
            "The chance that a patient with the event by the horizon has a higher risk than one without.",
        ),
        "brier_at_horizon": _at_horizon(
            "Brier score at the horizon", "The mean squared error of the predicted survival.", ideal=0
        ),
    },
)

# With more than two classes there are no cases and controls: each class in turn is set against the rest.
MEANING_FOR_SEVERAL_CLASSES = {
    "auc": "The chance that a class's sample scores above another, averaged over classes; 0.5 is a guess.",
    "sensitivity": "The share of a class's samples that are called that class, averaged over classes.",
    "specificity": "The share of the other samples that are not called a class, averaged over classes.",
    "precision": "The share of a class's calls that are right, averaged over classes.",
    "f1": "The harmonic mean of a class's precision and recall, averaged over classes.",
    "mcc": "The correlation of being called a class with being of it, averaged over classes; 0 is a guess.",
}

DEFAULT_METRIC = {"classification": "auc", "regression": "r2", "survival": "c_index"}
CURVE_METRICS = {
    "classification": ("accuracy", "balanced_accuracy", "auc"),
    "regression": ("r2",),
    "survival": ("c_index",),
}
