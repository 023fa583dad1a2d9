"""A panel of ratios: each pair with the flip that it rests on, and how to apply them."""

import numpy as np

from fslib.dataset.preparing.logarithms import UNITS
from fslib.evaluation.wording import class_name
from fslib.report.blocks import Section, TextTable
from fslib.report.model import formula_of
from fslib.report.result import Result
from fslib.report.sentences.prose import capitalised


def pairs_table(result: Result) -> TextTable | None:
    panel = result.model
    if panel.ratios is None:
        return None
    data = result.evidence.data
    halves = panel.inputs(data).values[:, 0 : len(panel.features) : 2]
    names = [result.brief_names[j] for j in result.analysis.selection.columns]
    is_binary = len(panel.classes) == 2
    rows = []
    for number, (above, below, ratio) in enumerate(zip(names[0::2], names[1::2], halves.T, strict=True)):
        own = 1 if is_binary else number % len(panel.classes)
        shares = [f"{np.mean(ratio[members] > 0):.0%}" for members in (data.truth == own, data.truth != own)]
        rows.append([f"{above} above {below}", *([] if is_binary else [panel.classes[own]]), *shares])
    headings = ["For", "In that class", "In the rest"]
    if is_binary:
        headings = [f"In {class_name(name)}" for name in reversed(panel.classes)]
    note = (
        "The share of each class in which the first of the pair was the more abundant, in the samples that "
        "chose it."
    )
    return TextTable("The pairs", ["Pair", *headings], rows, note)


def add_steps(section: Section, result: Result) -> None:
    """What a laboratory does with one patient's values."""
    panel = result.model
    formula = formula_of(panel)
    assert panel.ratios
    assert formula
    width = len(panel.features)
    steps = [
        f"Put each value on a base-2 logarithmic scale: take log2(value + {panel.ratios.offset:g}) of a raw "
        f"value, and turn the sign of a Ct. The training values were {UNITS[panel.ratios.name]}."
    ]
    for s, score in enumerate(formula.scores):
        firsts = [j for j in range(0, width, 2) if formula.terms[j].weights[s]]
        ratios = " + ".join(f"({panel.features[j]} − {panel.features[j + 1]})" for j in firsts)
        terms = [f"{formula.terms[firsts[0]].weights[s] * len(firsts):.6g} × [{ratios}] / {len(firsts)}"]
        for term in formula.terms[width:]:
            held = f" (held within {term.limits})" if term.limits else ""
            terms.append(f"{term.weights[s]:.6g} × {term.name}{held}")
        steps.append(f"Take {score} = {formula.intercepts[s]:.6g} + {' + '.join(terms)}.")
    steps += [f"{capitalised(line)}." for line in formula.ending]
    section.say("The model is applied to one sample by these steps. It needs no other feature or sample.")
    section.number(steps)
    if panel.covariates or result.recipe.sensitivity is not None:
        return
    if len(panel.classes) == 2:
        section.say(
            f"So a sample is called {class_name(panel.classes[1])} when its mean log ratio is zero or more."
        )
    else:
        section.say("So a sample is called the class whose pairs have the highest mean log ratio.")
