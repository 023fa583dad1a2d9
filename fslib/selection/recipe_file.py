"""recipe.json: a Recipe, with how its data were read, so that the table and this file repeat the job."""

from dataclasses import dataclass, field, fields, replace
from typing import Any, Self

from fslib import migration
from fslib.dataset.dataset import Dataset
from fslib.errors import InputError, listed
from fslib.reading.choices import StudyDesign
from fslib.reading.opening import ReadOptions
from fslib.reading.origin import CohortOrigin, FileNames, Origin
from fslib.selection.recipe import Recipe
from fslib.serial import FORMAT, from_json, plain, to_json


@dataclass(frozen=True)
class DataFacts:
    """What the data turned out to be."""

    digest: str = ""
    samples: int = 0
    features: int = 0
    target: str | None = None
    positive: str | None = None
    covariates: tuple[str, ...] = ()
    groups: bool = False
    batches: bool = False
    ordered: bool = False
    roles: dict[str, str] = field(default_factory=dict)  # of each column that is no feature

    @classmethod
    def of(cls, data: Dataset) -> Self:
        return cls(
            digest=data.digest,
            samples=len(data.samples),
            features=len(data.features),
            target=data.target,
            positive=data.positive,
            covariates=() if data.covariates is None else tuple(data.covariates.columns),
            groups=bool(data.groups),
            batches=bool(data.batches),
            ordered=data.ordered,
            roles=dict(data.roles),
        )


@dataclass(frozen=True)
class RecipeFile:
    recipe: Recipe
    data: DataFacts
    origin: Origin


def recipe_record(recipe: Recipe, data: Dataset, origin: Origin | None) -> dict[str, Any]:
    """The content of recipe.json. `origin` is None for data that did not come from known files."""
    facts = DataFacts.of(data)
    if origin is None:
        origin = Origin(
            StudyDesign(covariates=facts.covariates, ordered=data.ordered), ReadOptions(), FileNames()
        )
    # What was inferred is written out, so that it holds even if a later release would infer otherwise.
    reading = origin.reading.answered(data.settled)
    reading = replace(reading, positive=data.positive or reading.positive)
    if not (reading.target or reading.assigned or origin.cohorts):
        reading = replace(reading, target=data.target, time=data.time_column)
    record = {"format": FORMAT, "recipe": recipe, "data": facts}
    record |= {"reading": reading, "opening": origin.opening, "files": origin.files}
    if origin.cohorts:
        record |= {"pooled": origin.cohorts, "align": origin.align}
    return plain(record)


def read_recipe_file(text: bytes) -> RecipeFile:
    """Read a recipe.json, a result.json, or the settings alone."""
    try:
        record = from_json(text, dict[str, Any])
        if "recipe" not in record:
            record = {"format": record.pop("format", 1), "recipe": record}
        return _parsed(from_json(migration.recipe(to_json(record)), dict[str, Any]))
    except InputError:
        raise
    except (ValueError, TypeError, RecursionError) as error:
        reason = str(error).rstrip(".")
        raise InputError(f"That is not a recipe that fslib can use: {reason}.") from error


def _parsed(record: dict[str, Any]) -> RecipeFile:
    origin = Origin(
        reading=_strictly(record.get("reading", {}), StudyDesign),
        opening=_strictly(record.get("opening", {}), ReadOptions),
        files=_strictly(record.get("files", {}), FileNames),
        cohorts=tuple(_strictly(cohort, CohortOrigin) for cohort in record.get("pooled", ())),
        align=str(record.get("align", "auto")),
    )
    facts = from_json(to_json(record.get("data", {})), DataFacts)
    return RecipeFile(_strictly(record["recipe"], Recipe), facts, origin)


def _strictly(settings: Any, kind: type) -> Any:
    """A misspelt setting is refused, since ignoring it would change the result without a word."""
    record: Any = from_json(to_json(settings), kind)
    if unknown := settings.keys() - {known.name for known in fields(kind)}:
        raise ValueError(f"this version does not know {listed(sorted(unknown))}")
    return record
