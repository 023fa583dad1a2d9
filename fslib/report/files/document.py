"""A result as one HTML file that opens offline, and as a notebook shows it."""

from dataclasses import replace

from fslib.report import outline
from fslib.report.blocks import Figure, Paragraph, Section
from fslib.report.candidates import candidates_plot
from fslib.report.figures.samples import totals_figures
from fslib.report.findings import as_keywords
from fslib.report.methods import appendices, methods_sections, references_section
from fslib.report.methods.bibliography import Bibliography
from fslib.report.methods.checklists import checklists_section
from fslib.report.plots import Plot
from fslib.report.render.html import to_fragment, to_html
from fslib.report.result import Result
from fslib.report.sections.limitations import data_checks_section, limitations_section, review_section
from fslib.report.sentences.verdict import is_good_news, lead


def html_report(result: Result) -> str:
    bibliography = Bibliography()
    methods = Section("Methods")
    for part in methods_sections(result, bibliography):
        methods.say(
            f"{part.title}.",
            *(text for block in part.blocks if isinstance(block, Paragraph) for text in block.parts),
        )
    further = [*appendices(result, bibliography), checklists_section(result)]
    sections = [*_findings(result), methods, references_section(bibliography), *further]
    return to_html(_title(result), lead(result), sections, is_good_news(result))


def notebook_html(result: Result) -> str:
    """The result for a notebook.

    It stays with its user, so its findings name their samples, and the keywords that answer them.
    """
    findings = Section("How the study was understood")
    for finding in result.data.findings:
        findings.say("Warning." if finding.warning else "", as_keywords([finding]))
    sections = outline.filled([*outline.in_brief(result), review_section(result), findings])
    return to_fragment(_title(result), lead(result), sections)


def report_plots(result: Result) -> list[Plot]:
    blocks = [block for section in _findings(result) for block in section.on_screen]
    return [block.single for block in blocks if isinstance(block, Figure)]


def _title(result: Result) -> str:
    return f"A panel {result.wording.purpose(result.model)}"


def _findings(result: Result) -> list[Section]:
    checks = data_checks_section(result)
    unnamed = replace(result.data, samples=("",) * len(result.data.samples))
    checks.extras += [
        Figure("totals", "", plot) for plot in totals_figures(unnamed, result.recipe.preparation)
    ]
    sections = outline.results(result)
    if len(result.candidates) > 1:
        others = Section("Other panels that the search found")
        others.extras.append(Figure("candidates", "", candidates_plot(result)))
        sections.append(others.say("These scores are for choosing, not for reporting."))
    return [*sections, review_section(result), limitations_section(result), checks]
