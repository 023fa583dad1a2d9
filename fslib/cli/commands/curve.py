"""``fslib curve``: show performance against the features retained."""

from argparse import Namespace

from fslib.cli.inputs import read_each
from fslib.cli.output import reserve, save_table
from fslib.cli.settings import introduce, recipe_of
from fslib.cli.terminal import note, progress_bar, show
from fslib.errors import counted
from fslib.evaluation.several import average_curves
from fslib.execution.cores import steady_numerics
from fslib.selection.curve import check_curve, compute_curve


def main(options: Namespace) -> None:
    reserve(options, ["curve.csv"])
    datasets = read_each(options)
    recipes = {name: recipe_of(options, data, search="none") for name, data in datasets.items()}
    for name, data in datasets.items():
        check_curve(recipes[name], data)

    curves = {}
    for name, data in datasets.items():
        introduce(data, recipes[name])
        with progress_bar() as progress, steady_numerics():
            curve = compute_curve(recipes[name], data, progress, overlays=True)
        suggestion = f"The suggested cutoff for {name} keeps {counted(curve.suggested, 'feature')}."
        note(" ".join([*curve.notes, suggestion]))
        curves[name] = curve

    if len(curves) == 1:
        table = curve.table()
        averages = table["model"] == "average"
    else:
        table = average_curves(curves)
        averages = (table["model"] == "average") & (table["dataset"] == "average")
    show(table[averages], most_rows=None)
    save_table(options.out, "curve.csv", table)
