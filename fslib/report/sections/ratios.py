"""A panel of ratios: each pair with the flip that it rests on, and how to apply them."""

import numpy as np

from fslib.dataset.logarithms import UNITS
from fslib.evaluation.wording import class_name
from fslib.report.blocks import Section, Table
from fslib.report.model import formula_of
from fslib.report.result import Result


def pairs_table(result: Result) -> Table | None:
    panel = result.model
    if panel.ratios is None:
        return None
    data = result.evidence.data
    halves = panel.inputs(data).values[:, 0 : len(panel.features) : 2]
    names = [result.brief_names[j] for j in result.analysis.selection.columns]
    control, case = map(class_name, panel.classes)
    rows = [
        [f"{above} above {below}", *(f"{np.mean(ratio[data.truth == c] > 0):.0%}" for c in (1, 0))]
        for above, below, ratio in zip(names[0::2], names[1::2], halves.T, strict=True)
    ]
    note = (
        "The share of each class in which the first of the pair was the more abundant, in the samples that "
        "chose it."
    )
    return Table("The pairs", ["Pair", f"In {case}", f"In {control}"], rows, note)


def add_steps(section: Section, result: Result) -> None:
    """What a laboratory does with one patient's values."""
    panel = result.model
    formula = formula_of(panel)
    assert panel.ratios
    assert formula
    width = len(panel.features)
    ratios = " + ".join(
        f"({a} − {b})" for a, b in zip(panel.features[0::2], panel.features[1::2], strict=True)
    )
    terms = [f"{formula.terms[0].weights[0] * width / 2:.6g} × the mean log ratio"]
    for term in formula.terms[width:]:
        held = f" (held within {term.limits})" if term.limits else ""
        terms.append(f"{term.weights[0]:.6g} × {term.input.name}{held}")
    steps = [
        f"Put each value on a base-2 logarithmic scale: take log2(value + {panel.ratios.offset:g}) of a raw "
        f"value, and turn the sign of a Ct. The training values were {UNITS[panel.ratios.name]}.",
        f"The mean log ratio is ({ratios}) / {width // 2}.",
        f"Then {formula.scores[0]} = {formula.intercepts[0]:.6g} + {' + '.join(terms)}.",
        *(f"{line[0].upper()}{line[1:]}." for line in formula.ending),
    ]
    section.say("The model is applied to one sample by these steps. It needs no other feature or sample.")
    for number, step in enumerate(steps, 1):
        section.say(f"{number}. {step}", style="step")
    if not panel.covariates and result.recipe.sensitivity is None:
        section.say(
            f"So a sample is called {class_name(panel.classes[1])} when its mean log ratio is zero or more."
        )
