"""The results section."""

import pandas as pd

from fslib.errors import counted, listed
from fslib.evaluation.gene_statistics import count_differing
from fslib.evaluation.signal import what_limits
from fslib.genes.enrichment import LEVEL
from fslib.report.biology import standing_out
from fslib.report.kinds import wording_for
from fslib.report.manuscript import performance
from fslib.report.manuscript.draft import Draft, Table, Text
from fslib.report.manuscript.figures.features import volcano
from fslib.report.manuscript.kinds import presentation_for
from fslib.report.manuscript.limitations import MEANINGS
from fslib.report.manuscript.participants import add_participants, outcomes_of
from fslib.report.manuscript.specification import add_specification
from fslib.report.manuscript.wording import NO_VALUE, number
from fslib.report.methods.material import Material
from fslib.report.names import capitalised
from fslib.report.result import Result
from fslib.report.review import FLAWS

MOST_NAMED = 12
MOST_ROWS = 100
STRONGEST = 15
_EFFECTS = {
    "log2_fold_change": "log2 fold change",
    "mean_difference": "Mean difference",
    "slope": "Slope",
    "odds_ratio": "Odds ratio per SD",
    "hazard_ratio": "Hazard ratio per SD",
}


def add_results(draft: Draft, material: Material) -> None:
    """A study that is too small to validate a model leads with what it can show."""
    draft.heading("Results", 1)
    add_participants(draft, material)
    if material.is_too_small:
        _single_features(draft, material)
    _panel(draft, material)
    performance.add_performance(draft, material)
    if not material.is_too_small:
        _single_features(draft, material)
    add_specification(draft, material)


def summary(material: Material) -> list[str]:
    """For the abstract."""
    data = material.data
    noun = material.noun
    size = f"{counted(len(data.features), noun)} in {counted(len(data.samples), 'sample')}"
    sentences = [f"We analysed {size} ({outcomes_of(material)})."]
    if material.is_too_small:
        return [*sentences, _too_small(material), f"{_differing(material.result, noun)}."]
    verb = "specified" if material.recipe.own_panel else "selected"
    sentences.append(f"A panel of {counted(len(material.panel.features), noun)} was {verb}.")
    sentences += performance.headline(material)
    sentences += [MEANINGS[item.id] for item in material.result.concerns if item.id in FLAWS]
    return sentences


def _too_small(material: Material) -> str:
    model = wording_for(material.panel.kind.task).MODEL
    return f"With {what_limits(material.data)}, the study was too small to validate a {model}."


def _panel(draft: Draft, material: Material) -> None:
    result = material.result
    names = [result.data.labels[j] for j in result.columns]
    mentions = [draft.table(_panel_table(material))]
    if figure := presentation_for(material).panel_figure(result):
        mentions.append(draft.figure(figure))

    sentences: list[Text] = []
    if material.is_too_small:
        sentences.append(f"{_too_small(material)} The panel is therefore given for exploration only.")
    holding = f"The panel held {counted(len(names), material.noun)}"
    if len(names) <= MOST_NAMED:
        holding += f": {listed(names, MOST_NAMED)}"
    sentences.append(f"{holding} ({', '.join(mentions)}).")
    if (genes := result.data.genes.count(result.columns)) < len(names):
        sentences.append(f"Some measure the same gene, so they stand for only {counted(genes, 'gene')}.")
    draft.heading("The panel")
    draft.say(*sentences, _stability(material))


def _stability(material: Material) -> str:
    stability = material.analysis.stability
    shuffled = material.analysis.shuffled_stability
    if stability is None:
        return ""
    sentence = f"The stability of the selection was {stability:z.2f}, where 1 means the same panel every time"
    if shuffled is None:
        return f"{sentence}."
    return f"{sentence}; with shuffled outcomes it was {shuffled:z.2f}."


def _panel_table(material: Material) -> Table:
    noun = material.noun
    analysis = material.analysis
    columns = material.result.columns
    cells = _described(material.result.panel, noun)
    notes = [_about_effects(material)]
    if analysis.frequency and not material.recipe.own_panel:
        cells["Chosen again"] = [f"{analysis.frequency.get(j, 0):.0%}" for j in columns]
        notes.append("“Chosen again” is the share of the training parts whose own panel held it.")
    if len(cells) > MOST_ROWS:
        notes.append(f"The other {len(cells) - MOST_ROWS:,} are in panel.csv.")
    caption = "The panel"
    if not material.recipe.own_panel:
        caption += ", with effects estimated after selection"
    return Table(caption, list(cells.columns), cells.head(MOST_ROWS).to_numpy().tolist(), " ".join(notes))


def _about_effects(material: Material) -> str:
    noun = material.noun
    note = f"Each effect is that of one {noun}, without the others, on the scale that the model uses."
    if material.panel.covariates:
        note += " It allows for the covariates."
    if len(material.panel.classes) == 2:
        note += " Odds ratios are by Firth's logistic regression, per standard deviation (SD)."
    if len(material.panel.classes) > 2:
        note += " A difference is between the named class and the rest."
    if material.recipe.own_panel:
        return f"{note} If the panel was picked by looking at these samples, the effects are overstated."
    return (
        f"{note} The {noun}s were selected for being extreme in these same samples, so their effects are "
        "overstated, and no p-values are given."
    )


def _described(statistics: pd.DataFrame, noun: str) -> pd.DataFrame:
    """The names, directions and effects of these features, as text."""
    cells = pd.DataFrame({capitalised(noun): statistics["feature"]})
    if "symbol" in statistics and (statistics["symbol"] != statistics["feature"]).any():
        cells["Symbol"] = statistics["symbol"].replace("", NO_VALUE)
    cells["Direction"] = statistics["direction"].replace("", NO_VALUE)
    for name, heading in _EFFECTS.items():
        if name in statistics:
            cells[heading] = statistics[name].map(number)
    return cells


def _single_features(draft: Draft, material: Material) -> None:
    result = material.result
    noun = material.noun
    draft.heading(f"Single {noun}s")
    mentions = []
    if material.is_too_small:
        mentions.append(draft.table(_strongest(result, noun)))
    if figure := volcano(result, noun):
        mentions.append(draft.figure(figure))
    sentence = _differing(result, noun)
    if mentions:
        sentence += f" ({', '.join(mentions)})"
    draft.say(f"{sentence}.", _gene_sets(result))


def _differing(result: Result, noun: str) -> str:
    tested = counted(int(result.genes["fdr"].notna().sum()), noun)
    count = count_differing(result.genes)
    passing = f"{count:,}" if count else "none"
    verb = "were" if count > 1 else "was"
    return (
        f"Of the {tested} tested, {passing} {verb} associated with the outcome at a false discovery "
        "rate of 5%"
    )


def _strongest(result: Result, noun: str) -> Table:
    best = result.genes.dropna(subset="moderated_p").nsmallest(STRONGEST, "moderated_p")
    cells = _described(best, noun)
    cells["p"] = best["moderated_p"].map("{:.2g}".format)
    cells["FDR"] = best["moderated_fdr"].map("{:.2g}".format)
    note = (
        f"The p-values are those of the {result.data.kind.feature_test}. The full table is all_features.csv."
    )
    caption = f"The {noun}s most strongly associated with the outcome"
    return Table(caption, list(cells.columns), cells.to_numpy().tolist(), note)


def _gene_sets(result: Result) -> str:
    found = result.enrichment
    if found is None:
        return ""
    enriched = int((found.table["fdr"] < LEVEL).sum())
    if not enriched:
        return "No gene set was over-represented at that rate."
    opening = f"At that rate, over-representation was found for {counted(enriched, 'gene set')}"
    firm = standing_out(found).sort_values(["shuffled_p", "p_value"])
    if firm.empty:
        return f"{opening}, but none went beyond what shuffled outcomes gave."
    titles = listed(f"“{title}”" for title in firm["title"].head(3))
    return f"{opening}, of which {len(firm):,} went beyond what shuffled outcomes gave, led by {titles}."
