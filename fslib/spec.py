"""Everything that a user can say. Each option is declared once, here or in `StudyDesign` and `ReadOptions`.

The flags, the Python keywords and the app's controls come from these declarations, and a group's docstring
is its title in ``--help``. Nothing here imports a numerical library.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from fslib.catalogue import MEASURES, METHODS, METRICS, MODELS, RANKERS, SEARCHES
from fslib.catalogue.grid import MODES
from fslib.catalogue.searches import USUAL_SIZE
from fslib.catalogue.tradeoff import CRITERIA, OMEGAS
from fslib.errors import InputError
from fslib.options import (
    COUNT,
    NAMES,
    NUMBER,
    NUMBERS,
    PATH,
    PATHS,
    SHARE,
    SWITCH,
    SWITCH_OFF,
    TEXT,
    Names,
    Options,
    OptionType,
    option,
    options_of,
    refuse_unknown,
    whole_number,
)
from fslib.reading.choices import StudyDesign
from fslib.reading.in_memory import TABLE, TABLES, Input
from fslib.reading.opening import LAYOUT, Layout, ReadOptions

NO_LIMIT = "auto"


def size(text: str) -> int | str:
    return text if text == NO_LIMIT else int(text)


def _limit(value: Any) -> int | str:
    return value if value == NO_LIMIT else whole_number(value)


_LIMIT = OptionType(f'a whole number or "{NO_LIMIT}"', _limit, size, "K")
_OTHER_RANKERS = [name for name in RANKERS if name not in MEASURES]
_REPORTED_METRICS = [name for name, metric in METRICS.items() if metric.reported]


@dataclass(frozen=True)
class Sources(Options):
    """Data."""

    data: tuple[Input, ...] = option("a table of samples and features", TABLES, "DATA")


@dataclass(frozen=True, kw_only=True)
class Companions(Options):
    """Further files."""

    labels: tuple[Input, ...] = option("a sample sheet or CLS file; may be repeated", TABLES)
    join: tuple[Input, ...] = option("another assay of the same samples, as a layer; may be repeated", TABLES)
    annotation: Input | None = option("a table that gives each feature's symbol", TABLE)


@dataclass(frozen=True, kw_only=True)
class PreparationOptions(Options):
    """Preparation (default: suggested from the data)."""

    normalise: str | None = option(
        "even out depth, dilution or loading: none, total, median, pqn, tmm, clr or reference:NAME,...",
        TEXT,
        "METHOD",
    )
    transform: str | None = option(
        "the scale to work on: none, log2, log_cpm or tf_idf; for one layer, as for normalise, LAYER=...",
        TEXT,
        "SCALE",
    )
    min_detected: float | None = option("set aside features detected in fewer samples", SHARE)
    max_missing: float | None = option("set aside features missing in more samples", SHARE)
    impute: str | None = option("what fills a gap", choices=("median", "minimum"))
    scale: str | None = option("whether features are standardised", choices=("standard", "none"))
    encode: str | None = option("how categories become numbers", choices=("one_hot", "ordinal"))


@dataclass(frozen=True, kw_only=True)
class MethodOptions(Options):
    """Method."""

    method: str | None = option(", ".join(METHODS), TEXT, "M", default="auto")
    methods: Names = option("methods, rankers or searches", NAMES)
    recipe: Path | None = option("repeat an earlier run's recipe.json", PATH)


@dataclass(frozen=True, kw_only=True)
class RankingOptions(Options):
    """Ranking."""

    measures: Names = option(f"{', '.join(MEASURES)} (default: the first five)", NAMES)
    ranker: str | None = option(f"a measure, or {', '.join(_OTHER_RANKERS)}", TEXT, "R")
    seed: int | None = option("of every random choice", COUNT, default=0)


@dataclass(frozen=True, kw_only=True)
class CurveOptions(Options):
    """The curve that suggests a cutoff."""

    curve_models: Names = option(", ".join(MODELS), NAMES)
    curve_metric: str | None = option("accuracy (the default), balanced_accuracy, auc; or r2", TEXT, "M")
    curve_folds: int | None = option("of its cross-validation", COUNT, default=10)


@dataclass(frozen=True, kw_only=True)
class SearchOptions(Options):
    """Selection."""

    keep: str | None = option(
        "a count, a share such as 20%, suggested, informative, all, or auto: 45%, but at least 500",
        TEXT,
        "N",
        default="auto",
    )
    search: str | None = option(", ".join(SEARCHES), TEXT, "S")
    model: str | None = option(", ".join(MODELS), TEXT, "M")
    metric: str | None = option(", ".join(_REPORTED_METRICS), TEXT, "M")
    max_features: int | str | None = option(
        f"the largest panel; {NO_LIMIT} leaves it to the search, as the papers' searches do unless told",
        _LIMIT,
        default=USUAL_SIZE,
    )
    force: Names = option("features that must be in the panel", NAMES)
    never: Names = option("features that must not be", NAMES)
    only: Names = option(
        "the only features that may be: names, set:NAME, layer:NAME, or a file of genes", NAMES
    )
    gene_sets: tuple[Path, ...] = option("a GMT file of your own gene sets; may be repeated", PATHS)
    panel: Names = option("evaluate a panel of your own", NAMES)
    sensitivity: float | None = option("set the decision threshold to reach this", SHARE)
    horizon: float | None = option("for survival: the time at which risks are stated", NUMBER, "T")


@dataclass(frozen=True, kw_only=True)
class GridOptions(Options):
    """Model grid (biodiscml)."""

    thorough: bool = option("every model, and more criteria", SWITCH)
    models: Names = option("any of the selection's models", NAMES)
    criteria: Names = option(f"{', '.join(METRICS)}; for compression: {', '.join(CRITERIA)}", NAMES)
    modes: Names = option(", ".join(MODES), NAMES)
    winner: str | None = option("the column of models.csv that picks the winner", TEXT, "COLUMN")
    vote: int | None = option("let the best N models vote", COUNT)


@dataclass(frozen=True, kw_only=True)
class CostOptions(Options):
    """Cost (compression)."""

    omega: tuple[float, ...] = option("the weights on cost", NUMBERS, "W", default=OMEGAS)
    cost: str | None = option("a table of features and their costs; or entropy, or bytes", TEXT, "FILE")
    budget: float | None = option("the most that a panel may cost, in the table's units or bytes", NUMBER)


@dataclass(frozen=True, kw_only=True)
class ValidationOptions(Options):
    """Validation."""

    folds: int | None = option("parts of the samples, each held out in turn", COUNT, default=5)
    repeats: int | None = option("times that is done, with other parts", COUNT, default=3)


@dataclass(frozen=True, kw_only=True)
class EvidenceOptions(Options):
    """Further evidence."""

    validate: bool | None = option("select only; no estimate", SWITCH_OFF, default=True)
    test: Input | None = option("a second table, used only to test the final panel", TABLE)
    test_join: tuple[Input, ...] = option("its other layers; may be repeated", TABLES)
    test_labels: tuple[Input, ...] = option("its sample sheet (default: the study's own)", TABLES)
    test_layout: Layout | None = option("its layout; or guess, to confirm the reader's own", LAYOUT)
    test_share: float | None = option("or hold out this share (default: a third for biodiscml)", SHARE)
    permutations: int | None = option("test the whole pipeline on N shuffled outcomes", COUNT)
    random_panels: int | None = option("compare with N random panels of the same size", COUNT)


@dataclass(frozen=True, kw_only=True)
class CohortOptions(Options):
    """Cohorts on other scales."""

    align: str | None = option(
        "whether a cohort is first standardised on its own; auto judges from the measurements",
        choices=("auto", "none", "cohort"),
        default="auto",
    )
    reference_samples: Names = option(
        "align on these samples; of two classes, they must be of the one that is not detected", NAMES
    )
    prevalence: float | None = option("of two classes: the share of cases among the new samples", SHARE)
    values: str | None = option(
        "for a panel of ratios: what the new values are (default: judged from them)",
        choices=("raw", "log", "ct"),
    )
    recalibrate: bool = option("correct the predictions by the outcomes that are known", SWITCH)


@dataclass(frozen=True, kw_only=True)
class RunOptions(Options):
    """Running."""

    out: Path | None = option("a folder for the results", PATH, "DIR")
    jobs: int | None = option("cores for validation (default: up to 8; fewer for a huge table)", COUNT)
    scheduler: str | None = option("run on this Dask cluster", TEXT, "ADDRESS")


@dataclass(frozen=True, repr=False)
class Spec(
    Sources,
    Companions,
    ReadOptions,
    StudyDesign,
    PreparationOptions,
    MethodOptions,
    RankingOptions,
    CurveOptions,
    SearchOptions,
    GridOptions,
    CostOptions,
    ValidationOptions,
    EvidenceOptions,
    CohortOptions,
    RunOptions,
):
    """One record of the data and of every option. An option that was not given is None or empty.

    Parameters
    ----------
    data : a path, a DataFrame or an AnnData; or a list or dict of them, each a cohort.
    options : those of ``fslib select --help``, with underscores: ``max_features=5``, ``validate=False``.

    Examples
    --------
    >>> spec = Spec(target="status", drop_samples=["P7"])
    >>> spec.answered({"drop_samples": ["Mean"]})
    Spec(target='status', drop_samples=('P7', 'Mean'))
    """

    def __new__(cls, data: Any = (), **options: Any) -> Self:
        refuse_unknown(options, OPTIONS)
        return super().__new__(cls)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.test and self.test_share:
            raise InputError("Give a test file or a test share, not both.")
        if self.test_join and not self.test:
            raise InputError("The option test_join adds a layer to the test file, so give that file too.")
        if self.jobs is not None and self.jobs < 1:
            raise InputError(f"The option jobs is a number of cores, 1 or more, not {self.jobs}.")

    def __repr__(self) -> str:
        return f"Spec({', '.join(f'{name}={value!r}' for name, value in self.given.items())})"

    def given_of(self, *groups: type[Options]) -> dict[str, Any]:
        """The options of these groups that were said."""
        names = _names(*groups)
        return {name: value for name, value in self.given.items() if name in names}

    @property
    def reading(self) -> StudyDesign:
        return StudyDesign(**self.given_of(StudyDesign))

    @property
    def opening(self) -> ReadOptions:
        return ReadOptions(**self.given_of(ReadOptions))


def _names(*groups: type[Options]) -> Names:
    return tuple(name for group in groups for name in options_of(group))


GROUPS = Spec.__bases__
OPTIONS = options_of(Spec)

_READ = _names(Companions, ReadOptions, StudyDesign)
_RANK = (*_READ, *_names(PreparationOptions, RankingOptions), "out", "jobs")
_ANALYSE = (*_RANK, *_names(CurveOptions, SearchOptions, GridOptions, CostOptions, ValidationOptions))

# The options that each job takes, as flags of its command and as keywords of its function.
TAKEN_BY = {
    "inspect": (*_READ, *_names(PreparationOptions)),
    "rank": (*_RANK, "align"),
    "curve": (*_RANK, *_names(CurveOptions)),
    "select": (*_ANALYSE, *_names(EvidenceOptions), "method", "recipe", "align", "scheduler"),
    "compare": (*_ANALYSE, "methods", "scheduler"),
    "predict": (*_READ, *_names(CohortOptions), "out"),
}


def spec_for(job: str, data: Any, options: dict[str, Any]) -> Spec:
    """The Spec of a call. Of a Spec that is given as its data, the job takes the options that concern it."""
    refuse_unknown(options, TAKEN_BY[job])
    if isinstance(data, Spec):
        taken = {name: value for name, value in data.given.items() if name in TAKEN_BY[job]}
        spec = Spec(data.data, **(taken | options))
    else:
        spec = Spec(data, **options)
    if not spec.data:
        raise InputError("No data were given. Choose a table of samples and features.")
    return spec
