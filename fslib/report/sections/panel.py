"""The panel: its members, their effects, and how steadily they were chosen."""

import numpy as np
import pandas as pd

from fslib.errors import counted, listed, spoken
from fslib.evaluation.review.probes import probes_of_unknown_genes
from fslib.evaluation.signal import what_limits
from fslib.models.splitter import one_outcome_per_unit
from fslib.outcomes.records import Estimate
from fslib.report.blocks import Cited, Figure, Section, TextTable
from fslib.report.plots import BLUE, GREY, MOST_IN_A_BOX, PERCENTAGES, Axis, bars, forest
from fslib.report.result import FIRM, Result
from fslib.report.sections.ratios import pairs_table
from fslib.report.sentences.biology import repeated_genes
from fslib.report.sentences.preparation import describe_preparation
from fslib.report.sentences.prose import NO_VALUE, capitalised, number, verb, with_article

MOST_NAMED = 12
MOST_ROWS = 200
MOST_RATIOS = 30
MOST_SHARES = 16
MOST_PLOTS = 12

_EFFECTS = {
    "log2_fold_change": "log2 fold change",
    "mean_difference": "Mean difference",
    "slope": "Slope",
    "odds_ratio": "Odds ratio per SD",
    "hazard_ratio": "Hazard ratio per SD",
}


def panel_section(result: Result) -> Section:
    section = Section("The panel")
    names = [result.data.labels[j] for j in result.columns]
    holding = f"The panel held {counted(len(names), result.noun)}"
    if len(names) <= MOST_NAMED:
        holding += f": {listed(names, MOST_NAMED)}"
    figure = _hazard_ratios(result) if "hazard_ratio" in result.panel else _members(result)
    caution = f"{too_small(result)} The panel is given for exploration only." if result.is_too_small else ""
    section.say(
        caution,
        Cited(holding, [pairs_table(result), panel_table(result), figure]),
        firmness(result),
        *panel_remarks(result),
    )
    section.extras.append(_details(result))
    if result.analysis.frequency:
        section.extras.append(_frequencies(result, result.analysis.frequency))
    return section


def firmness(result: Result) -> str:
    firm, size = int(result.panel["firm"].sum()), len(result.columns)
    if size == 1:
        return f"It is {'firm' if firm else 'tentative'}."
    if firm in (0, size):
        return f"{'Both' if size == 2 else 'All'} are {'firm' if firm else 'tentative'}."
    return f"Of these, {firm:,} {verb('are', firm)} firm and {size - firm:,} tentative."


def too_small(result: Result) -> str:
    model = with_article(result.wording.MODEL)
    return f"With {what_limits(result.data)}, the study was too small to validate {model}."


def panel_remarks(result: Result) -> list[str]:
    analysis = result.analysis
    remarks = [*repeated_genes(result.data, result.columns), probes_of_unknown_genes(result.evidence)]
    details = analysis.selection.candidates[0].details
    if "cost" in details:
        remarks.append(f"The panel costs {details['cost']:,.10g}.")
    elif "deflate_bytes" in details:
        remarks.append(f"The panel's values compress to {details['deflate_bytes']:,} bytes.")
    if analysis.stability is not None:
        remarks.append(next(item.seen for item in result.review if item.id == "stability"))
    return list(filter(None, remarks))


def panel_table(result: Result, *, brief: bool = False) -> TextTable:
    noun = result.noun
    statistics = result.panel.drop(columns="odds_ratio", errors="ignore") if brief else result.panel
    cells = described(statistics, noun)
    notes = [f"Each effect is that of {one_at_a_time(result)}, on the scale that the model uses."]
    if "odds_ratio" in statistics:
        notes.append("Odds ratios are by Firth's logistic regression, per standard deviation (SD).")
    if len(result.model.classes) > 2:
        notes.append("A difference is between the named class and the rest.")
    caption = "The panel"
    if result.recipe.own_panel:
        notes.append("If the panel was picked by looking at these samples, the effects are overstated.")
    else:
        caption += ", with effects estimated after selection"
        notes.append(
            f"The {noun}s were picked for being extreme in these samples, so their effects are overstated."
        )
    cells["Evidence"] = np.where(result.panel["firm"], "firm", "tentative")
    notes.append(
        f"A firm {noun} is related to the outcome at a false discovery rate of {FIRM:.0%} among all that "
        "were measured, and a tentative one may be noise."
    )
    if result.analysis.frequency and not result.recipe.own_panel and not brief:
        cells["Chosen again"] = result.panel["selection_frequency"].map("{:.0%}".format)
        notes.append(
            "“Chosen again” is the share that held it, of panels chosen on random parts of the samples."
        )
    if len(cells) > MOST_ROWS:
        notes.append(f"Only the first {MOST_ROWS} are shown here, and all are in panel.csv.")
    return TextTable.of(caption, cells.head(MOST_ROWS), " ".join(notes))


def one_at_a_time(result: Result, which: str = "one") -> str:
    """What the statistics of single features describe: ``one gene alone``."""
    allowed_for = [*map(spoken, result.model.covariates)]
    if result.data.batches:
        allowed_for.append(f"the {result.data.batch_noun}")
    if result.data.patients and not one_outcome_per_unit(result.data):
        allowed_for.append("the patient")
    if allowed_for:
        return f"{which} {result.noun}, adjusted for {listed(allowed_for, 30)}"
    return f"{which} {result.noun} alone"


def described(statistics: pd.DataFrame, noun: str) -> pd.DataFrame:
    """The names, directions and effects of these features, as text."""
    cells = pd.DataFrame({capitalised(noun): statistics["feature"]})
    if "layer" in statistics:
        cells["Layer"] = statistics["layer"]
    if "symbol" in statistics and not statistics["symbol"].isin(["", *statistics["feature"]]).all():
        cells["Symbol"] = statistics["symbol"].replace("", NO_VALUE)
    cells["Direction"] = statistics["direction"].replace("", NO_VALUE)
    for name, heading in _EFFECTS.items():
        if name in statistics:
            cells[heading] = statistics[name].map(number)
    return cells


def _details(result: Result) -> TextTable:
    panel = result.panel.head(MOST_ROWS)
    columns = {
        capitalised(result.noun): panel["feature"],
        "Layer": panel.get("layer"),
        "Description": panel.get("description"),
        "Rank": panel["rank"].map("{:,}".format),
        result.data.kind.effect_name: panel["effect_size"].map(number),
        "FDR": panel["fdr"].map(number),
        "Stand-ins": panel["stand_ins"],
    }
    note = (
        f"Each figure is that of {one_at_a_time(result)}. The false discovery rate (FDR) is the share of "
        f"false findings among {result.noun}s that do as well. Stand-ins follow a member closely, and could "
        "replace it."
    )
    return TextTable.of("More about each member", columns, note)


def _frequencies(result: Result, shares: dict[int, float]) -> Figure:
    panel = result.columns
    shown = [*panel[: MOST_SHARES - 2], *(j for j in shares if j not in panel)][:MOST_SHARES]
    shown.sort(key=lambda j: -shares.get(j, 0))
    rows = [(result.data.labels[j], shares.get(j, 0), BLUE if j in panel else GREY) for j in shown]
    plot = bars(
        "How often each was chosen", rows, Axis("Share of the validation's panels", (0, 1.03), PERCENTAGES)
    )
    return Figure("frequency", "Those in grey are not in the panel.", plot)


def _hazard_ratios(result: Result) -> Figure | None:
    ratios = result.panel[["hazard_ratio", "hazard_ratio_low", "hazard_ratio_high"]].set_axis(result.columns)
    shown = ratios[(np.isfinite(ratios) & (ratios > 0)).all(axis=1)].head(MOST_RATIOS)
    if shown.empty:
        return None
    rows = [(result.brief_names[j], Estimate("hazard_ratio", *ends), BLUE) for j, *ends in shown.itertuples()]
    powers = np.arange(np.floor(np.log2(shown.min(axis=None))), np.log2(shown.max(axis=None)) + 1)
    ticks = {2**power: f"{2**power:.3g}" for power in powers[:: 1 + len(powers) // 7]}
    legend = (
        f"Hazard ratios of {_some(len(shown), result)}, per standard deviation (SD). Each is that of "
        f"{one_at_a_time(result)}. The 95% intervals take no account of the selection, so they test nothing."
    )
    plot = forest(
        "Hazard ratios, overstated by the selection", rows, Axis("Hazard ratio per SD", None, ticks, True), 1
    )
    return Figure("panel", legend, plot)


def _members(result: Result) -> Figure | None:
    """A small plot for each numeric member, against the outcome."""
    data = result.prepared.data
    shown = [j for j in result.columns if j not in data.categories][:MOST_PLOTS]
    if not shown:
        return None
    members = data.select(np.array(shown))
    plots = [
        result.wording.values_plot(
            members, column * sign, result.brief_names[j], Axis("Value" if sign > 0 else "−Ct")
        )
        for j, column, sign in zip(shown, members.values.T, members.abundance_signs, strict=True)
    ]
    against = "against the outcome. Dots are samples"
    if data.classes:
        against = (
            "by class. Boxes give the median and quartiles, and dots are samples, at most "
            f"{MOST_IN_A_BOX} of a class"
        )
    legend = (
        f"Values of {_some(len(shown), result)}, {against}. They are {_scale(result)}, in the samples that "
        "the model was fitted to."
    )
    return Figure("panel", legend, plots)


def _some(shown: int, result: Result) -> str:
    if shown < len(result.columns):
        return f"{shown} of the panel's {len(result.columns):,} members"
    return "the panel's members" if shown > 1 else "the panel's member"


def _scale(result: Result) -> str:
    pooled = result.data.cohorts
    if pooled and pooled.aligned:
        return "standard deviations from the cohort's mean"
    if pooled and pooled.prepared:
        return "as prepared in each cohort"
    return describe_preparation(result.recipe.preparation)
