"""The methods text, built from what ran. The report, the app and the manuscript all take it from here."""

from fslib.catalogue import RANKERS, SEARCHES
from fslib.errors import counted
from fslib.report.blocks import Section
from fslib.report.methods import data, evidence, selection
from fslib.report.methods.appendix import intervals_appendix, search_appendix
from fslib.report.methods.bibliography import Bibliography
from fslib.report.result import Result
from fslib.selection.stages import find_features

_WRITERS = {
    "Data": data.samples_and_features,
    "Preparation": data.preparation,
    "Selection of the panel": selection.selection,
    "Model": selection.model,
    "Validation": evidence.validation,
    "Measures of performance": evidence.measures,
    "Baselines and checks": evidence.baselines_and_checks,
    "Single features": evidence.single_features,
    "Gene sets": evidence.gene_sets,
}


def methods_sections(result: Result, bibliography: Bibliography) -> list[Section]:
    """The parts that apply to this run. What they cite is added to `bibliography`."""
    sections = [Section(title).say(*write(result, bibliography)) for title, write in _WRITERS.items()]
    return [section for section in sections if section.blocks]


def appendices(result: Result, bibliography: Bibliography) -> list[Section]:
    sections = [search_appendix(result, bibliography), intervals_appendix(result)]
    return [section for section in sections if section.blocks]


def references_section(bibliography: Bibliography) -> Section:
    return Section("References", 1).number(bibliography.references)


def route(result: Result) -> str:
    """Where the search started from."""
    recipe = result.recipe
    if recipe.own_panel:
        return "Your own panel, with no search."
    count = result.analysis.selection.retained
    retained = counted(count, result.noun)
    if count + len(find_features(result.data, recipe.force)[0]) >= result.prepared.usable.sum():
        start = f"all {retained} that could be used"
    else:
        start = f"the {retained} retained from the ranking by {RANKERS[recipe.ranker].title}"
    return f"{SEARCHES[recipe.search].title}, starting from {start}."
