"""The commands, and the groups of options that each takes. Building them imports no numerical library."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any, NoReturn

from fslib import __version__
from fslib.catalogue import METHODS
from fslib.cli.options.curve import add_curve_options
from fslib.cli.options.data import add_data_options
from fslib.cli.options.preparation import add_preparation_options
from fslib.cli.options.ranking import add_ranking_options
from fslib.cli.options.selection import add_cost_options, add_grid_options, add_selection_options
from fslib.cli.options.validation import add_evidence_options, add_validation_options
from fslib.cli.options.values import names

MOST_NEEDED = (
    *("--target", "--positive", "--time", "--labels", "--group", "--batch", "--covariates"),
    *("--max-features", "--method", "--test", "--out", "--recipe"),
)


class _Parser(ArgumentParser):
    def __init__(self, **settings: Any) -> None:
        # An abbreviation would stop working once a similar option is added.
        super().__init__(allow_abbrev=False, **settings)

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}. See {self.prog} --help.\n")


def parser() -> ArgumentParser:
    top = _Parser(
        prog="fslib", description="From a table of thousands of genes to a short, validated gene list."
    )
    top.add_argument("--version", action="version", version=__version__)
    commands = top.add_subparsers(title="commands", required=True, metavar="COMMAND")

    def command(name: str, purpose: str) -> ArgumentParser:
        added = commands.add_parser(name, help=purpose, description=f"{purpose[0].upper()}{purpose[1:]}.")
        added.set_defaults(function=f"fslib.cli.commands.{name}:main")
        return added

    _app(command("app", "open the app (the default)"))
    _inspect(command("inspect", "say how a file was read"))
    _rank(command("rank", "rank the features by one measure or an ensemble"))
    _curve(command("curve", "show performance against the features retained"))
    _select(command("select", "select a panel and validate it"))
    _compare(command("compare", "validate several methods on the same folds"))
    _predict(command("predict", "apply a saved panel to new samples"))
    _manuscript(command("manuscript", "write a run up as a Word file, with figures"))
    for added in commands.choices.values():
        _shorten_usage(added)
    return top


def _shorten_usage(command: ArgumentParser) -> None:
    """The usual line lists every option, which fills a screen before the help begins."""
    required = [action for action in command._actions if action.required]
    words = [" ".join([*action.option_strings, str(action.metavar)]) for action in required]
    command.usage = " ".join(["%(prog)s", *words, "[options]"])


def _put_first(command: ArgumentParser, flags: tuple[str, ...]) -> None:
    """Move these options to the top of the help. argparse has no public way to do that."""
    first = command.add_argument_group("most analyses need only these")
    for flag in flags:
        for group in command._action_groups[:-1]:
            moved = [action for action in group._group_actions if flag in action.option_strings]
            for action in moved:
                group._group_actions.remove(action)
                first._group_actions.append(action)
    command._action_groups.insert(1, command._action_groups.pop())


def _app(command: ArgumentParser) -> None:
    add = command.add_argument
    add("--port", type=int, help="default: 8501, or the next that is free")
    add("--no-browser", action="store_true", help="only print the address")
    add("--shared", action="store_true", help="for a lab or class: a study opens only by its link")
    add("--hostname", metavar="NAME", help="with --shared, the name that the login proxy answers to")


def _inspect(command: ArgumentParser) -> None:
    _add_tables(command)
    command.add_argument("--json", action="store_true", help="for a program to read")
    add_data_options(command)
    add_preparation_options(command)


def _rank(command: ArgumentParser) -> None:
    _add_cohorts(command)
    _add_out(command, "ranking.csv")
    add_data_options(command)
    add_preparation_options(command)
    add_ranking_options(command)


def _curve(command: ArgumentParser) -> None:
    _add_tables(command, count="+")
    _add_out(command, "curve.csv")
    add_data_options(command)
    add_preparation_options(command)
    add_ranking_options(command)
    add_curve_options(command)


def _select(command: ArgumentParser) -> None:
    _add_cohorts(command)
    _add_out(command, "panel.csv, result.json, the report and more")
    command.add_argument("--method", metavar="M", help=f"{', '.join(METHODS)} (default: auto)")
    command.add_argument("--recipe", type=Path, metavar="FILE", help="repeat an earlier run's recipe.json")
    _add_analysis_options(command)
    add_evidence_options(command)
    _put_first(command, MOST_NEEDED)


def _compare(command: ArgumentParser) -> None:
    _add_tables(command, count="+")
    _add_out(command, "comparison.csv")
    command.add_argument(
        "--methods", type=names, required=True, metavar="A,B", help="methods, rankers or searches"
    )
    _add_analysis_options(command)


def _predict(command: ArgumentParser) -> None:
    command.add_argument(
        "run", type=Path, metavar="RUN", help="the --out folder of a select, or its model.json"
    )
    _add_tables(command)
    _add_out(command, "predictions.csv and report.html")
    _add_align(command, "whether the samples are first standardised as a cohort")
    add = command.add_argument
    add("--reference-samples", type=names, default=(), metavar="A,B", help="align on these known controls")
    add("--recalibrate", action="store_true", help="correct the predictions by the outcomes that are known")
    add_data_options(command)


def _manuscript(command: ArgumentParser) -> None:
    add = command.add_argument
    add("run", type=Path, metavar="RUN", help="the --out folder of a select")
    add("--out", type=Path, required=True, metavar="DIR", help="a folder for manuscript.docx and figures/")


def _add_tables(command: ArgumentParser, count: int | str = 1) -> None:
    command.add_argument(
        "data", type=Path, nargs=count, metavar="DATA", help="a table of samples and features"
    )


def _add_cohorts(command: ArgumentParser) -> None:
    help_text = "a table of samples and features; of several, each is a cohort"
    command.add_argument("data", type=Path, nargs="+", metavar="DATA", help=help_text)
    _add_align(command, "whether each of several cohorts is first standardised on its own")


def _add_align(command: ArgumentParser, purpose: str) -> None:
    help_text = f"{purpose} (default: auto, which judges from the measurements)"
    command.add_argument("--align", choices=["auto", "none", "cohort"], help=help_text)


def _add_out(command: ArgumentParser, files: str) -> None:
    command.add_argument("--out", type=Path, metavar="DIR", help=f"a folder for {files}")


def _add_analysis_options(command: ArgumentParser) -> None:
    add_data_options(command)
    add_preparation_options(command)
    add_ranking_options(command)
    add_selection_options(command)
    add_grid_options(command)
    add_cost_options(command)
    add_validation_options(command)
