"""The methods text, built from what ran. The report, the app and the manuscript all take it from here."""

from dataclasses import dataclass

from fslib.catalogue import RANKERS
from fslib.errors import counted
from fslib.report.methods import data, evidence, selection
from fslib.report.methods.material import Bibliography, Material
from fslib.report.names import search_title
from fslib.report.overview import noun
from fslib.report.result import Result

_WRITERS = {
    "Data": data.samples_and_features,
    "Preparation": data.preparation,
    "Selection of the panel": selection.selection,
    "Model": selection.model,
    "Validation": evidence.validation,
    "Measures of performance": evidence.measures,
    "Baselines and checks": evidence.baselines_and_checks,
    "Single features": evidence.single_features,
}


@dataclass(frozen=True)
class Section:
    title: str
    text: str


def methods_sections(material: Material, bibliography: Bibliography) -> list[Section]:
    """The parts that apply to this run. What they cite is added to `bibliography`."""
    sections = [Section(title, " ".join(write(material, bibliography))) for title, write in _WRITERS.items()]
    return [section for section in sections if section.text]


def titled_methods(result: Result) -> tuple[list[Section], list[str]]:
    """The methods, and the references that their numbers point to."""
    bibliography = Bibliography()
    sections = methods_sections(Material(result), bibliography)
    return sections, bibliography.references


def methods(result: Result) -> tuple[str, list[str]]:
    """The same, as one paragraph."""
    sections, references = titled_methods(result)
    return " ".join(section.text for section in sections), references


def route(result: Result) -> str:
    """Where the search started from."""
    recipe = result.analysis.recipe
    if recipe.own_panel:
        return "Your own panel, with no search."
    count = result.analysis.selection.retained
    retained = counted(count, noun(result.data))
    if count >= result.prepared.usable.sum():
        start = f"all {retained} that could be used"
    else:
        start = f"the {retained} retained from the ranking by {RANKERS[recipe.ranker].title}"
    return f"{search_title(recipe.search)}, starting from {start}."
