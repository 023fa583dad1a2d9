"""A run as a Word file with its figures. It has a marked gap wherever only the author knows.

Importing this loads matplotlib and python-docx, so do it only once a manuscript has been asked for.
"""

from dataclasses import replace

from fslib.errors import counted, spoken
from fslib.evaluation.review.use import each_validation
from fslib.report import outline
from fslib.report.blocks import Gap, Section
from fslib.report.methods import appendices, methods_sections, references_section
from fslib.report.methods.bibliography import Bibliography
from fslib.report.methods.checklists import checklists_section, guidelines_sentence
from fslib.report.render.printing import print_figure
from fslib.report.render.word import figures_of, to_docx
from fslib.report.result import Result
from fslib.report.sections.estimate import estimate_sentences, where_tested
from fslib.report.sections.features import how_many_differ
from fslib.report.sections.layers import from_layers, worth_sentence
from fslib.report.sections.limitations import limitations_section, review_section
from fslib.report.sections.panel import too_small
from fslib.report.sections.participants import everyone, outcomes_of
from fslib.report.sections.performance.times import ratio_sentence
from fslib.report.sentences.prose import with_article
from fslib.report.sentences.review import FLAWS, MEANINGS, OUT_OF_DATE, before_and_after, not_computed

DOCUMENT = "manuscript.docx"
HOW_TO_USE = (
    "To the author: fslib wrote this draft from one run, and every number is from that run. Highlighted "
    "brackets mark what only you know. Fill them in, and delete these notes."
)


def manuscript_files(result: Result) -> dict[str, bytes]:
    """The Word file, and each figure as PDF, SVG and PNG, by their paths within a folder."""
    sections = write_draft(result)
    printed = [print_figure(figure) for figure in figures_of(sections)]
    files = {DOCUMENT: to_docx(sections, printed)}
    for number, one in enumerate(printed, 1):
        for extension, content in one.files.items():
            files[f"figures/figure-{number}-{one.figure.name}.{extension}"] = content
    return files


def write_draft(result: Result) -> list[Section]:
    bibliography = Bibliography()
    introduction = Gap("the clinical question, existing tests, the panel's intended use, and the study's aim")
    discussion = Gap("what the results mean beside earlier work, for whom, and what should be done next")
    paper = [
        _title_page(result),
        _abstract(result),
        Section("Introduction", 1).say(introduction),
        *_methods(result, bibliography),
        Section("Results", 1),
        *outline.results(result),
        Section("Discussion", 1).say(discussion),
        limitations_section(result),
        _declarations(),
    ]
    review = replace(review_section(result), title="Appendix: the review", level=1, is_appendix=True)
    review.say("These are fslib's answers as it gave them, with its advice to you.", style="note")
    further = [*appendices(result, bibliography), review, checklists_section(result)]
    return [*paper, references_section(bibliography), *further]


def _title(result: Result) -> str:
    """The manuscript's title.

    It claims validation only for a separate cohort, and a panel only if there was a signal.
    """
    noun = result.noun
    if result.is_too_small:
        return f"Single {noun}s associated with {spoken(result.data.target)}: an exploratory study"
    purpose = result.wording.purpose(result.model)
    panel = f"{with_article(f'{len(result.columns):,}-{noun}')} panel {purpose}"
    if result.is_unconfirmed:
        return f"Development of {panel}, which a test set did not confirm"
    if result.conclusion in ("no_signal", "explained_otherwise"):
        return f"A search for {with_article(noun)} panel {purpose}, which found no reliable signal"
    work = "Evaluation" if result.recipe.own_panel else "Development"
    is_confirmed = result.validations and all(
        one.is_clear_of_chance(result.model) for one in result.validations
    )
    if is_confirmed or (result.analysis.test and not result.recipe.test_share):
        work = "Validation" if result.recipe.own_panel else "Development and validation"
    return f"{work} of {panel}"


def _title_page(result: Result) -> Section:
    section = Section(_title(result), 0)
    section.say(Gap("name the population and the outcome in the title; add authors and affiliations"))
    section.say(OUT_OF_DATE if result.is_outdated else "", style="note")
    section.say(HOW_TO_USE, style="note")
    if lacking := not_computed(result):
        section.say(lacking, "Run the selection again, and write the manuscript anew.", style="note")
    if remedy := before_and_after(result):
        section.say("This run followed an earlier one, so report both.", remedy, style="note")
    if result.concerns:
        raised = (
            f"The review raised {counted(len(result.concerns), 'concern')}, which a referee may raise too."
        )
        section.say(raised, "Read Limitations first.", style="note")
    return section


def _abstract(result: Result) -> Section:
    data = result.data
    sentences = [
        f"We analysed {counted(len(data.features), result.noun)} in {everyone(data)} ({outcomes_of(data)})."
    ]
    if result.is_too_small:
        sentences += [too_small(result), f"{how_many_differ(result)}."]
    else:
        made = "specified" if result.recipe.own_panel else "selected"
        layers = f" ({from_layers(result)})" if data.layers else ""
        sentences.append(f"A panel of {counted(len(result.columns), result.noun)}{layers} was {made}.")
        sentences += [*estimate_sentences(result), worth_sentence(result)]
    if (
        result.assessment
        and result.model.prognosis
        and (ratios := ratio_sentence(result.assessment, where_tested(result)))
    ):
        sentences.append(f"{ratios}.")
    if result.assessment and result.evidence.clinic:
        sentences += result.evidence.clinic.sentences
    if result.validations:
        sentences.append(f"{each_validation(result.validations, result.model)}.")
    sentences += [MEANINGS[item.id] for item in result.concerns if item.id in FLAWS]
    return Section("Abstract", 1).say(
        Gap("background, aim, design and setting"), *sentences, Gap("conclusion")
    )


def _methods(result: Result, bibliography: Bibliography) -> list[Section]:
    return [
        Section("Methods", 1),
        Section("Study design and participants").say(
            Gap("design, setting, dates, eligibility, recruitment and any treatments"),
            Gap("how and when the outcome was established, its unit, and whether its assessors were blinded"),
            Gap("how the sample size was arrived at"),
        ),
        Section("Specimens and assay").say(
            Gap("specimens, storage, assay, quality control, and whether the laboratory was blinded"),
            Gap("any filtering, normalisation or batch correction before the table was loaded"),
        ),
        *methods_sections(result, bibliography),
        Section("Reporting").say(guidelines_sentence(result, bibliography)),
    ]


def _declarations() -> Section:
    section = Section("Declarations", 1)
    section.say("Ethics and consent:", Gap("the committee, its reference, and the consent or its waiver"))
    section.say("Funding and competing interests:", Gap("sources, the funders' role, and any interests"))
    section.say("Protocol and registration:", Gap("where they can be found, or that there were none"))
    section.say("Patient and public involvement:", Gap("what there was, or that there was none"))
    return section.say(
        "Data and code: the file recipe.json holds the settings of the analysis, and model.json the fitted "
        "model.",
        Gap("where the data and these files, which are among the run's exports, can be obtained"),
    )
