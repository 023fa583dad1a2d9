"""Survival: Kaplan-Meier curves of the risk groups, and hazard ratios."""

from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure as Canvas
from matplotlib.ticker import MaxNLocator

from fslib.arrays import Floats, Mask
from fslib.dataset.dataset import Dataset
from fslib.errors import counted
from fslib.evaluation.performance import Cohort
from fslib.evaluation.risk_groups import HeldOutRisks
from fslib.evaluation.wording import p_value
from fslib.outcomes.follow_up import events, kaplan_meier, times
from fslib.report.kinds.times import ASSUMED, length
from fslib.report.manuscript.draft import Draft, Figure
from fslib.report.manuscript.figures.features import brief_names
from fslib.report.manuscript.figures.forest import Row, forest
from fslib.report.manuscript.figures.printing import BLUE, ONE_COLUMN, ORANGE, canvas, short
from fslib.report.manuscript.wording import where_tested, with_ends
from fslib.report.methods.material import Material
from fslib.report.result import Result
from fslib.selection.panel import Panel
from fslib.selection.prognosis import Prognosis

GUIDELINES = ("TRIPOD+AI", "REMARK")
CALIBRATION_NOTES = ()
LIMITATIONS = (ASSUMED,)
MOST_RATIOS = 30
_COLOURS = {"Low risk": BLUE, "High risk": ORANGE}


def purpose(panel: Panel) -> str:
    return "for prognosis"


def parts(data: Dataset) -> dict[str, Mask]:
    return {"Event": events(data.y), "Censored": ~events(data.y)}


def tally(y: np.ndarray, classes: Sequence[str]) -> str:
    failed = int(events(y).sum())
    return f"{counted(failed, 'event')}, {len(y) - failed:,} censored"


def event(panel: Panel) -> str:
    return f"the event by the horizon ({_horizon(panel)})"


def measures_note(panel: Panel) -> str:
    return f"The horizon is {_horizon(panel)}. Uno's C counts the events up to it."


def add_performance(draft: Draft, material: Material, cohort: Cohort) -> None:
    prognosis = material.panel.prognosis
    assert prognosis
    held_out = HeldOutRisks.of(cohort.y, cohort.folds)
    both = {"Low risk": held_out.y[~held_out.high], "High risk": held_out.y[held_out.high]}
    groups = {name: y for name, y in both.items() if len(y)}
    label = draft.figure(_survival_figure(groups, cohort, prognosis, where_tested(material)))

    sentences = [f"{label} shows the survival of the held-out risk groups."]
    sentences += [_group_sentence(name, y, material.panel) for name, y in groups.items()]
    if material.analysis.test and len(groups) == 2:
        sentences.append(f"The log-rank test gave {p_value(held_out.log_rank_p)}.")
    elif material.analysis.test is None and (test := material.analysis.log_rank):
        sentences.append(f"The permutation log-rank test gave p = {test.p:.3g}.")
    p = held_out.proportional_hazards_p
    if p < 0.05:
        sentences.append(
            f"The risk score's effect seemed to change with time (test of proportional hazards, "
            f"{p_value(p)}), so hazard ratios are averages over the follow-up."
        )
    elif not np.isnan(p):
        sentences.append(f"There was no clear departure from proportional hazards ({p_value(p)}).")
    draft.say(*sentences)


def panel_figure(result: Result) -> Figure | None:
    table = result.panel.assign(label=list(brief_names(result).values()))
    ratios = table[["hazard_ratio", "hazard_ratio_low", "hazard_ratio_high"]]
    shown = table[(np.isfinite(ratios) & (ratios > 0)).all(axis=1)].head(MOST_RATIOS)
    if shown.empty:
        return None
    rows = [
        Row(one.label, one.hazard_ratio, one.hazard_ratio_low, one.hazard_ratio_high)
        for one in shown.itertuples()
    ]
    subject = "each member of the panel"
    if len(shown) < len(table):
        subject = f"{len(shown)} of the panel's {len(table):,} members, each"
    legend = (
        f"The hazard ratio of {subject} alone, per standard deviation (SD). The 95% intervals take no "
        "account of any selection, so they do not test the members."
    )
    return Figure("panel", legend, lambda: forest(rows, "Hazard ratio per SD", 1, logarithmic=True))


def _horizon(panel: Panel) -> str:
    assert panel.prognosis
    follow_up = panel.prognosis.follow_up
    horizon = length(panel.prognosis.horizon, follow_up)
    return horizon if follow_up.unit else f'{horizon} in the unit of "{follow_up.time}"'


def _group_sentence(name: str, y: Floats, panel: Panel) -> str:
    assert panel.prognosis
    group = name.lower().replace(" ", "-")
    sentence = (
        f"The {group} group had {counted(int(events(y).sum()), 'event')} in {counted(len(y), 'sample')}"
    )
    survival = float(kaplan_meier(y).at(panel.prognosis.horizon))
    if times(y).max() < panel.prognosis.horizon and survival > 0:
        return f"{sentence}, and was not followed to the horizon."
    return f"{sentence}, and its survival at the horizon was {survival:.0%}."


def _survival_figure(groups: dict[str, Floats], cohort: Cohort, prognosis: Prognosis, where: str) -> Figure:
    longest = float(times(cohort.y).max())
    ticks = [
        tick for tick in MaxNLocator(5, steps=[1, 2, 3, 5, 6, 10]).tick_values(0, longest) if tick <= longest
    ]
    follow_up = prognosis.follow_up

    def draw() -> Canvas:
        drawn = canvas(ONE_COLUMN, 3.5)
        axes, at_risk = drawn.subplots(2, sharex=True, height_ratios=[7, 1])
        for place, (name, y) in enumerate(groups.items()):
            curve = kaplan_meier(y)
            colour = _COLOURS[name]
            axes.step(np.r_[0, curve.times], np.r_[1, curve.values], where="post", color=colour, label=name)
            censored = times(y)[~events(y)]
            axes.plot(censored, curve.at(censored), "|", color=colour, markersize=4, markeredgewidth=0.6)
            for tick in ticks:
                at_risk.text(tick, place, f"{(times(y) >= tick).sum():,}", ha="center", va="center")
        across = f"Time ({follow_up.unit})" if follow_up.unit else short(follow_up.time, 30)
        axes.set(xlabel=across, ylabel="Share free of the event", xticks=ticks)
        axes.set(xlim=(-0.07 * longest, 1.03 * longest), ylim=(0, 1.03))
        axes.tick_params(labelbottom=True)
        axes.set_title(f"C-index {with_ends(cohort.performance.metrics['c_index'])}", loc="left")
        axes.legend(loc="lower left")

        at_risk.set_title("Number at risk", loc="left")
        at_risk.set_yticks(range(len(groups)), list(groups))
        at_risk.set_ylim(len(groups) - 0.5, -0.5)
        at_risk.tick_params(length=0, labelbottom=False)
        at_risk.spines[:].set_visible(False)
        return drawn

    legend = (
        f"Kaplan-Meier curves of the risk groups in {where}, with the C-index and its 95% interval. Each "
        "sample was grouped by a model that had not seen it"
    )
    if cohort.folds[-1].repeat:
        legend += ", in the first repeat"
    return Figure("survival", f"{legend}. Ticks mark censoring.", draw)
