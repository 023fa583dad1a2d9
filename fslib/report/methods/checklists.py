"""Where a report answers each item of the reporting guidelines. The topics are our short names for them."""

from dataclasses import dataclass
from typing import Literal

from fslib.catalogue import references
from fslib.errors import listed
from fslib.report.blocks import Gap, Section, TextTable
from fslib.report.methods.bibliography import Bibliography
from fslib.report.result import Result

Need = Literal["nothing", "validation", "batches", "clinic", "test"]


@dataclass(frozen=True)
class ChecklistItem:
    numbers: str
    topic: str
    where: str = ""  # the section that fslib wrote
    rest: str = ""  # what the author must still add
    needs: Need = "nothing"  # without which that section does not answer it


_TRIPOD = (
    ChecklistItem("1, 2", "Title and abstract", "Title; Abstract", "complete them"),
    ChecklistItem("3a–c, 4", "Background and objectives"),
    ChecklistItem("5a–b, 6a–c", "Source of the data, dates, setting, eligibility and treatments"),
    ChecklistItem("7", "Data preparation", "Methods: Preparation", "any earlier steps"),
    ChecklistItem("8a–c", "The outcome and its assessment", "Methods: Data", "its definition, and blinding"),
    ChecklistItem("9a", "Choice of predictors", "Methods: Selection of the panel"),
    ChecklistItem("9b–c", "Measurement of predictors"),
    ChecklistItem("10", "Sample size"),
    ChecklistItem("11", "Missing data", "Methods: Preparation; Results: Participants"),
    ChecklistItem("12a–c", "Use of the data, handling of predictors, and model building", "Methods"),
    ChecklistItem(
        "12d, 23b",
        "Differences between clusters",
        "Methods: Validation; Results: Performance",
        needs="batches",
    ),
    ChecklistItem("12e", "Measures of performance", "Methods: Measures of performance", needs="validation"),
    ChecklistItem("12f, 24", "Updating of the model", "The model was not updated"),
    ChecklistItem("12g, 22", "The full model, and how it predicts", "Results: The final model"),
    ChecklistItem("13", "Class imbalance", "No samples were added or reweighted for it"),
    ChecklistItem("14", "Fairness"),
    ChecklistItem("15", "The model's output", "Methods: Model"),
    ChecklistItem(
        "16, 20c", "Development against evaluation data", "Results: Participants", "their setting", "test"
    ),
    ChecklistItem("17, 18a–f, 19", "Ethics, open science, and patient involvement"),
    ChecklistItem(
        "20a, 21", "Flow and numbers of participants", "Results: Participants", "earlier exclusions"
    ),
    ChecklistItem(
        "20b", "Characteristics of the participants", "Results: Participants", "dates and treatments"
    ),
    ChecklistItem(
        "23a", "Performance, with intervals", "Results: Performance", "key subgroups", "validation"
    ),
    ChecklistItem("25", "Interpretation"),
    ChecklistItem("26", "Limitations", "Discussion: Limitations", "those of the design"),
    ChecklistItem("27a–c", "Use in practice, and next steps"),
)
_STARD = (
    ChecklistItem("1–4", "Title, abstract, background and objectives", "Abstract", "complete them"),
    ChecklistItem("5–9", "Design, eligibility and recruitment"),
    ChecklistItem("10a", "The index test", "Results: The final model", "the assay"),
    ChecklistItem("10b, 11, 12b", "The reference standard"),
    ChecklistItem("12a", "The test's threshold", "Methods: Model"),
    ChecklistItem("13a–b", "Blinding"),
    ChecklistItem("14", "How accuracy was estimated", "Methods: Validation", needs="validation"),
    ChecklistItem("15, 16", "Indeterminate and missing results", "Methods: Preparation", "failed assays"),
    ChecklistItem("17, 18", "Variability of accuracy, and the intended sample size"),
    ChecklistItem("19", "Flow of participants", "Results: Participants", "earlier exclusions"),
    ChecklistItem("20", "Characteristics of the participants", "Results: Participants"),
    ChecklistItem("21a–b, 22", "Severity, other diagnoses, and the time between the tests"),
    ChecklistItem(
        "23, 24", "Calls against the truth, and accuracy", "Results: Performance", needs="validation"
    ),
    ChecklistItem("25", "Adverse events"),
    ChecklistItem("26", "Limitations", "Discussion: Limitations", "those of the design"),
    ChecklistItem("27–30", "Implications, registration, protocol and funding"),
)
_REMARK = (
    ChecklistItem("1–5", "Objectives, patients, treatments, specimens and assay"),
    ChecklistItem("6", "Selection of cases, and follow-up", "Results: Participants", "selection and dates"),
    ChecklistItem("7", "Endpoints", "Methods: Data", "their definition"),
    ChecklistItem("8", "Candidate variables", "Methods: Data; Methods: Selection of the panel"),
    ChecklistItem("9", "Sample size"),
    ChecklistItem("10, 11", "Statistical methods, and handling of the markers", "Methods"),
    ChecklistItem("12", "Flow of patients", "Results: Participants", "earlier exclusions"),
    ChecklistItem("13", "Characteristics of the patients", "Results: Participants"),
    ChecklistItem(
        "14",
        "The panel against standard prognostic variables",
        "Results: Comparison with simpler models",
        "how the score relates to each",
        "clinic",
    ),
    ChecklistItem(
        "15", "Each marker alone, and survival curves", "Results: The panel; Performance", needs="validation"
    ),
    ChecklistItem(
        "16", "The multivariable model", "Results: The final model", "its shrunken weights have no intervals"
    ),
    ChecklistItem(
        "17", "Effects adjusted for standard prognostic variables", "Results: Performance", needs="clinic"
    ),
    ChecklistItem("18", "Assumptions and internal validation", "Results: Performance", needs="validation"),
    ChecklistItem(
        "19, 20", "Interpretation, limitations and implications", "Discussion: Limitations", "the rest"
    ),
)
_ITEMS = {"TRIPOD+AI": _TRIPOD, "STARD": _STARD, "REMARK": _REMARK}
_REFERENCES = {"TRIPOD+AI": references.TRIPOD_AI, "STARD": references.STARD, "REMARK": references.REMARK}


def guidelines_sentence(result: Result, bibliography: Bibliography) -> str:
    names = result.wording.GUIDELINES
    cited = listed(name + bibliography.cite(_REFERENCES[name]) for name in names)
    return f"The appendix relates this report to the items of {cited}."


def checklists_section(result: Result) -> Section:
    met: dict[Need, bool] = {
        "nothing": True,
        "validation": result.assessment is not None,
        "clinic": result.assessment is not None and result.assessment.clinical is not None,
        "test": result.analysis.test is not None,
        "batches": bool(result.data.batches) and result.analysis.nested is not None,
    }
    section = Section("Appendix: reporting checklists", 1, is_appendix=True)
    for name in result.wording.GUIDELINES:
        rows = [_row(item, met[item.needs]) for item in _ITEMS[name]]
        section.blocks.append(TextTable(name, ["Item", "Topic", "Where", "Still needed"], rows))
    return section


def _row(item: ChecklistItem, is_met: bool) -> list[str | Gap]:
    if item.needs == "batches" and not is_met:
        return [item.numbers, item.topic, "", Gap("if there were several")]
    if not (item.where and is_met):
        return [item.numbers, item.topic, "", Gap("all")]
    return [item.numbers, item.topic, item.where, Gap(item.rest) if item.rest else ""]
