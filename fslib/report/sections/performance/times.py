"""Survival: the risk groups, the hazard ratios of the score, and its AUC at several times."""

import numpy as np

from fslib.arrays import Floats, Mask
from fslib.errors import counted, listed, spoken
from fslib.evaluation.scoring.assessment import Assessment
from fslib.evaluation.scoring.risk_groups import HeldOutRisks, adjusting_columns, auc_at_times, hazard_ratio
from fslib.evaluation.wording import p_value, with_ends, with_interval
from fslib.outcomes.survival.follow_up import competing, events, is_known_at, times
from fslib.outcomes.survival.incidence import cumulative_incidence
from fslib.report.blocks import Cited, Figure, Section, TextTable
from fslib.report.kinds.times import curve_name, horizon_of, moment, survival_plot
from fslib.report.sentences.prose import INTERVALS, NO_VALUE


def add_to(section: Section, assessment: Assessment, where: str) -> None:
    held_out = HeldOutRisks.of(assessment)
    _add_groups(section, assessment, held_out, where)
    if sentence := ratio_sentence(assessment, where):
        section.say(Cited(sentence, [_ratios_table(assessment, held_out, where)]), _proportionality(held_out))
    _add_times(section, assessment, where)


def ratio_sentence(assessment: Assessment, where: str) -> str:
    """The sentence on the hazard ratio, without its full stop; empty if none can be estimated."""
    held_out = HeldOutRisks.of(assessment)
    score, name = held_out.risk, "the risk score"
    if held_out.features_risk is not None:
        score, name = held_out.features_risk, "the panel's part of the risk score"
    alone = hazard_ratio(assessment, score)
    if alone is None:
        return ""
    sentence = f"In {where}, the hazard ratio per standard deviation of {name} was {with_interval(alone)}"
    columns = adjusting_columns(assessment).columns
    if len(columns) and (adjusted := hazard_ratio(assessment, score, adjusted=True)):
        sentence += f" alone, and {with_interval(adjusted)} adjusted for {listed(map(spoken, columns))}"
    return sentence


def _add_groups(section: Section, assessment: Assessment, held_out: HeldOutRisks, where: str) -> None:
    prognosis = assessment.panel.prognosis
    assert prognosis
    groups = {"Low risk": ~held_out.high, "High risk": held_out.high}
    legend = (
        f"{curve_name(held_out.y)} curves of the risk groups in {where}, with 95% intervals and the numbers "
        "at risk. Each sample was grouped by a model that had not seen it"
    )
    if assessment.repeats > 1:
        legend += ", in the first repeat"
    plot = survival_plot("Held-out risk groups", held_out.y, groups, prognosis.follow_up)
    tallies = [_group(name, held_out.y[rows], assessment) for name, rows in groups.items() if rows.any()]
    figure = Figure("survival", f"{legend}. Ticks mark censoring.", plot)
    log_rank = ""
    if len(tallies) == 2 and events(held_out.y).any() and not assessment.is_cross_validated:
        log_rank = f"The log-rank test gave {p_value(held_out.log_rank_p)}."
    section.say(Cited(f"In {where}, the {'; the '.join(tallies)}", [figure]), log_rank)
    if assessment.is_cross_validated:
        section.explain(
            "An ordinary log-rank test of held-out risk groups would not be valid, since the folds share "
            "training samples. Permutations give one that is."
        )


def _group(name: str, y: Floats, assessment: Assessment) -> str:
    assert assessment.panel.prognosis
    horizon = assessment.panel.prognosis.horizon
    has_competing = competing(assessment.cohort.y).any()
    seen = counted(int(events(y).sum()), "event")
    if has_competing:
        seen += f" and {counted(int(competing(y).sum()), 'competing event')}"
    tally = f"{name.lower().replace(' ', '-')} group had {seen} in {counted(len(y), 'sample')}"
    chance = cumulative_incidence(y).at(horizon)[0]
    when = horizon_of(assessment.panel)
    if not is_known_at(y, horizon):
        return f"{tally}, and was not followed to {when}"
    if has_competing:
        return f"{tally}, with a cumulative incidence of {chance:.0%} by {when}"
    return f"{tally}, and {1 - chance:.0%} were free of the event at {when}"


def _ratios_table(assessment: Assessment, held_out: HeldOutRisks, where: str) -> TextTable:
    scores = {"Risk score, per SD": held_out.risk, "High against low risk": held_out.high}
    columns = adjusting_columns(assessment).columns
    notes = [f"{INTERVALS} SD is the standard deviation."]
    adjustable = set(scores)
    if held_out.features_risk is not None:
        scores["The panel's part of the score, per SD"] = held_out.features_risk
        adjustable = scores.keys() - adjustable
        notes.append("The whole score holds the covariates already, so only the panel's part is adjusted.")
    rows = []
    for name, score in scores.items():
        ratios = [hazard_ratio(assessment, score)]
        if len(columns):
            ratios.append(hazard_ratio(assessment, score, adjusted=True) if name in adjustable else None)
        rows.append([name, *(with_ends(ratio) if ratio else NO_VALUE for ratio in ratios)])
    if len(columns):
        notes.append(f"Adjusted is for {listed(map(spoken, columns), len(columns))}.")
    if competing(held_out.y).any():
        notes.append("The hazard ratios are cause-specific.")
    if assessment.data.batches:
        notes.append(f"The models are stratified by {assessment.data.batch_noun}.")
    if assessment.repeats > 1:
        notes.append("The scores are those of the first repeat.")
    headings = ["Predictor", "Alone", "Adjusted"][: len(rows[0])]
    return TextTable(f"Hazard ratios in {where}", headings, rows, " ".join(notes))


def _proportionality(held_out: HeldOutRisks) -> str:
    p = held_out.proportional_hazards_p
    if p < 0.05:
        return (
            "The risk score's effect seemed to change with time (test of proportional hazards, "
            f"{p_value(p)}), so hazard ratios are averages over the follow-up."
        )
    return "" if np.isnan(p) else f"There was no clear departure from proportional hazards ({p_value(p)})."


def _add_times(section: Section, assessment: Assessment, where: str) -> None:
    prognosis = assessment.panel.prognosis
    assert prognosis
    y = assessment.cohort.y
    found = auc_at_times(assessment, prognosis.horizon)
    if not found:
        return
    moments = {time: moment(time, prognosis.follow_up) for time in found}

    def by_then(had: Mask) -> list[str]:
        return [f"{(had & (times(y) <= time)).sum():,}" for time in found]

    columns = {
        "By": moments.values(),
        "Events": by_then(events(y)),
        "Competing events": by_then(competing(y)) if competing(y).any() else None,
        "Followed beyond": [f"{(times(y) > time).sum():,}" for time in found],
        "AUC": map(with_ends, found.values()),
    }
    note = f"{INTERVALS} The horizon of the other measures is {horizon_of(assessment.panel)}."
    table = TextTable.of(f"The time-dependent AUC in {where}", columns, note)
    each = listed(f"{auc.value:.2f} at {moments[time]}" for time, auc in found.items())
    section.say(Cited(f"The time-dependent AUC was {each}", [table]))
