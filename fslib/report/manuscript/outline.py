"""The manuscript's parts, in order, with a marked gap wherever only the author knows."""

from fslib.catalogue import references
from fslib.errors import counted
from fslib.report import biology
from fslib.report.manuscript import results
from fslib.report.manuscript.checklists import add_checklists, guidelines_sentence
from fslib.report.manuscript.draft import Draft, FigurePages, Gap, Table
from fslib.report.manuscript.kinds import presentation_for
from fslib.report.manuscript.limitations import add_limitations
from fslib.report.methods import methods_sections
from fslib.report.methods.material import Material
from fslib.report.review import not_computed, review_table

HOW_TO_USE = (
    "To the author: fslib wrote this draft from one run, and every number is from that run. Highlighted "
    "brackets mark what only you know. Fill them in, and delete these notes."
)


def write_draft(material: Material) -> Draft:
    draft = Draft()
    _title_page(draft, material)
    _abstract(draft, material)
    draft.heading("Introduction", 1)
    draft.say(Gap("the clinical question, existing tests, the panel's intended use, and the study's aim"))
    _methods(draft, material)
    results.add_results(draft, material)
    _discussion(draft, material)
    _declarations(draft, material)
    draft.heading("References", 1)
    for number, reference in enumerate(draft.bibliography.references, 1):
        draft.say(f"{number}. {reference}", style="indented")
    draft.blocks.append(FigurePages())
    _review(draft, material)
    add_checklists(draft, material)
    return draft


def _title(material: Material) -> str:
    if material.is_too_small:
        return f"Single {material.noun}s associated with {material.panel.target}: an exploratory study"
    work = "Development and validation" if material.analysis.evidence else "Development"
    purpose = presentation_for(material).purpose(material.panel)
    return f"{work} of a {len(material.panel.features):,}-{material.noun} panel {purpose}"


def _title_page(draft: Draft, material: Material) -> None:
    draft.heading(_title(material), 0)
    draft.say(Gap("name the population and the outcome in the title; add authors and affiliations"))
    draft.say(HOW_TO_USE, style="note")
    if lacking := not_computed(material.result):
        draft.say(lacking, "Run the selection again, and write the manuscript anew.", style="note")
    if concerns := material.result.concerns:
        draft.say(
            f"The review raised {counted(len(concerns), 'concern')}, which a referee may raise too. "
            "Read Limitations first.",
            style="note",
        )


def _abstract(draft: Draft, material: Material) -> None:
    draft.heading("Abstract", 1)
    draft.say(Gap("background, aim, design and setting"), *results.summary(material), Gap("conclusion"))


def _methods(draft: Draft, material: Material) -> None:
    draft.heading("Methods", 1)
    draft.heading("Study design and participants")
    draft.say(
        Gap("design, setting, dates, eligibility, recruitment and any treatments"),
        Gap("how and when the outcome was established, and whether its assessors were blinded"),
        Gap("how the sample size was arrived at"),
    )
    draft.heading("Specimens and assay")
    draft.say(
        Gap("specimens, storage, assay, quality control, and whether the laboratory was blinded"),
        Gap("any filtering, normalisation or batch correction before the table was loaded"),
    )
    for section in methods_sections(material, draft.bibliography):
        draft.heading(section.title)
        draft.say(section.text)
    result = material.result
    if result.enrichment:
        draft.heading("Gene sets")
        credit = biology.credit(result.data)
        if credit:
            credit = credit.removesuffix(".") + draft.bibliography.cite(references.LIBERZON) + "."
        draft.say(biology.method(result.enrichment, result.data), credit)
    draft.heading("Reporting")
    draft.say(guidelines_sentence(material, draft.bibliography))


def _discussion(draft: Draft, material: Material) -> None:
    draft.heading("Discussion", 1)
    draft.say(Gap("what the results mean beside earlier work, for whom, and what should be done next"))
    add_limitations(draft, material)


def _declarations(draft: Draft, material: Material) -> None:
    draft.heading("Declarations", 1)
    draft.say("Ethics and consent:", Gap("the committee, its reference, and the consent or its waiver"))
    draft.say("Funding and competing interests:", Gap("sources, the funders' role, and any interests"))
    draft.say("Protocol and registration:", Gap("where they can be found, or that there were none"))
    draft.say("Patient and public involvement:", Gap("what there was, or that there was none"))
    draft.say(
        "Data and code: the file recipe.json holds the settings of the analysis, and model.json the fitted "
        "model.",
        Gap("where the data and these files, which are among the run's exports, can be obtained"),
    )


def _review(draft: Draft, material: Material) -> None:
    table = review_table(material.result)
    draft.heading("Appendix: the review", 1)
    draft.say("These are fslib's answers as it gave them, with its advice to you.", style="note")
    draft.appendix_table(Table("Checks of this run", list(table.columns), table.to_numpy().tolist()))
