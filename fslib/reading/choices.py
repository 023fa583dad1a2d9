"""The user's choices about a loaded table."""

from collections.abc import Mapping
from dataclasses import dataclass

from fslib.options import NAMES, NUMBER, PAIRS, SWITCH, TEXT, Names, Options, OptionType, Pairs, option

NONE = "none"  # as an option's value, it undoes what would be done unasked


def missing_code(text: str) -> float | str:
    return text if text == NONE else float(text)


def _code(value: object) -> float | str:
    return NONE if value == NONE else NUMBER.convert(value)


_CODE = OptionType(f'a number or "{NONE}"', _code, missing_code, "X")


@dataclass(frozen=True, kw_only=True)
class StudyDesign(Options):
    """Outcome and design."""

    target: str | None = option("the outcome's column or row (default: the obvious one)")
    positive: str | None = option(
        "of two classes, the one to detect; or the statuses that are events, with commas between",
        TEXT,
        "CLASS",
    )
    task: str | None = option("how to take an outcome of numbers", choices=("classification", "regression"))
    group: str | None = option(
        "samples that share this stay together in every split; none takes each for a different patient "
        "(default: found from the table)"
    )
    patient_rule: str | None = option(
        "derive the groups from identifiers, as in drop-last-letter or first-12", TEXT, "RULE"
    )
    batch: str | None = option(
        "validate by leaving each batch out; none ignores batches (default: one that follows the outcome)"
    )
    covariates: Names = option("always in the model", NAMES)
    exclude: Names = option("columns or genes to leave out", NAMES)
    include: Names = option("clinical or left-out columns to use as features", NAMES)
    drop_samples: Names = option("samples to leave out", NAMES)
    drop_classes: Names = option("classes to leave out", NAMES)
    merge_classes: Pairs | Mapping[str, str] = option("classes given one name become one", PAIRS)
    assigned: Pairs | Mapping[str, str] = option(
        "each sample's class, in place of an outcome column", PAIRS, "SAMPLE=CLASS,..."
    )
    missing_code: float | str | None = option(
        "a number that stands for a missing value; none takes even -999 as measured (default: recognised)",
        _CODE,
    )
    text: str | None = option("a column of documents, whose terms become the features")
    ordered: bool = option("the rows are a time series (default: if they drift)", SWITCH)
    identifiers: str | None = option(
        "what the features' names are (default: recognised)",
        choices=("symbol", "ensembl", "entrez", "uniprot", "none"),
    )
    collapse: str | None = option(
        "keep one feature for each gene, by its highest mean", choices=("genes", "none")
    )
    layers: str | None = option(
        "none takes joined tables, or one that mixes kinds, for a single assay", choices=("auto", NONE)
    )
    time: str | None = option(
        "for survival: the follow-up time, or its last date; the target is then the status"
    )
    start: str | None = option(
        "the date on which follow-up began (default: the only one that could be)", TEXT, "COLUMN"
    )
    date_order: str | None = option("of dates such as 03/04/2020", choices=("day-first", "month-first"))
    competing: str | None = option(
        "the statuses that forestall the event, such as other deaths; none takes them as censored "
        "(default: recognised)",
        TEXT,
        "A,B",
    )
    after_outcome: Names = option(
        "columns that defined the outcome or came after it: neither confounders nor a baseline", NAMES
    )
    prefiltered: str | None = option(
        "whether the features were already picked by this outcome, on these samples", choices=("yes", "no")
    )

    @property
    def given_a_role(self) -> list[str]:
        """The columns that were named as the patient, batch or a covariate, or to be left out or taken in."""
        names = [self.group, self.batch, *self.covariates, *self.exclude, *self.include]
        return [name for name in names if name]
