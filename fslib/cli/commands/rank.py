"""``fslib rank``: rank the features by one measure or an ensemble."""

from argparse import Namespace

from fslib.cli.cohorts import read_cohorts
from fslib.cli.inputs import read_for_analysis
from fslib.cli.output import reserve, save_table
from fslib.cli.settings import introduce, recipe_of
from fslib.cli.terminal import progress_bar, show
from fslib.execution.cores import steady_numerics
from fslib.report.tables import ranking_table
from fslib.selection.stages import rank_features


def main(options: Namespace) -> None:
    reserve(options, ["ranking.csv"])
    if len(options.data) > 1:
        data = read_cohorts(options).data
    else:
        data = read_for_analysis(options, options.data[0])
    recipe = recipe_of(options, data, search="none")
    with progress_bar() as progress, steady_numerics():
        table = ranking_table(data, rank_features(recipe, data, progress))
    introduce(data, recipe)
    show(table)
    save_table(options.out, "ranking.csv", table)
