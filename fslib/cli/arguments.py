"""The commands and their arguments. Building them imports no numerical library."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any, NoReturn

from fslib import __version__
from fslib.cli.flags import add_flags
from fslib.spec import OPTIONS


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
    commands = top.add_subparsers(title="commands", required=True, metavar="COMMAND", prog="fslib")

    def command(name: str, usage: str, purpose: str) -> ArgumentParser:
        description = f"{purpose[0].upper()}{purpose[1:]}."
        added = commands.add_parser(name, help=purpose, description=description, usage=f"%(prog)s {usage}")
        function = f"{name}:main" if name in ("app", "select", "predict") else f"brief:{name}"
        added.set_defaults(function=f"fslib.cli.commands.{function}")
        return added

    add = command("app", "[options]", "open the app (the default)").add_argument
    add("--port", type=int, help="default: 8501, or the next that is free")
    add("--no-browser", action="store_true", help="only print the address")
    add("--shared", action="store_true", help="for a lab or class: a study opens only by its link")
    add("--hostname", metavar="NAME", help="with --shared, the name that the login proxy answers to")

    inspect = command("inspect", "DATA [options]", "say how a file was read")
    inspect.add_argument("--json", action="store_true", help="for a program to read")
    _add_spec(inspect, "inspect")

    rank = command("rank", "DATA [options]", "rank the features by one measure or an ensemble")
    _add_spec(rank, "rank", several="each is a cohort")

    curve = command("curve", "DATA [options]", "show performance against the features retained")
    _add_spec(curve, "curve", several="the curves are averaged")

    select = command("select", "DATA [options]", "select a panel and validate it")
    _add_spec(select, "select", several="each is a cohort")

    compare = command("compare", "DATA --methods A,B [options]", "validate several methods on the same folds")
    _add_spec(compare, "compare", several="each is analysed on its own")

    predict = command("predict", "RUN DATA [options]", "apply a saved panel to new samples")
    predict.add_argument("run", type=Path, metavar="RUN", help="a select's --out folder, or its model.json")
    _add_spec(predict, "predict")

    add = command("manuscript", "RUN --out DIR", "write a run up as a Word file, with figures").add_argument
    add("run", type=Path, metavar="RUN", help="the --out folder of a select")
    add("--out", type=Path, required=True, metavar="DIR", help="a folder for manuscript.docx and figures/")
    add(
        "--validation",
        type=Path,
        action="append",
        default=[],
        metavar="DIR",
        help="the --out folder of a predict with outcomes; repeat it for every cohort that was tried",
    )
    return top


def _add_spec(command: ArgumentParser, job: str, several: str = "") -> None:
    """Add the tables, and the job's flags. `several` says what more than one table means, if it may be."""
    text = OPTIONS["data"].help + (f"; of several, {several}" if several else "")
    command.add_argument("data", nargs="+" if several else 1, metavar="DATA", help=text)
    add_flags(command, job)
