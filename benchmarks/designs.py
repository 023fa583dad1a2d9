"""How often fslib is right about generated studies, with default options.

    python benchmarks/designs.py --record draws.jsonl --jobs 2 --released CHECKOUT
    python benchmarks/designs.py --record draws.jsonl --rows noise --flaws batch,age --draws 20
    python benchmarks/designs.py --rows noise --seeds 17 --write FOLDER

Each finished draw is added to the record, and is not run again: take a new record after changing the code.
Tune on seeds below 10,000 and the vocabulary "tuning". Report on `--first 10000 --vocabulary held_out`.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import traceback
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass
from itertools import combinations
from pathlib import Path
from pkgutil import resolve_name

from harness import ONE_THREAD, print_table
from joblib import Parallel, delayed
from scipy.stats import binomtest
from synthetic.design import FLAWS, Design
from synthetic.measurements import simulate
from synthetic.rows import ROWS
from synthetic.running import Run
from synthetic.vocabulary import VOCABULARIES
from synthetic.writing import Written, write
from tqdm import tqdm


@dataclass(frozen=True)
class Task:
    """A study to draw, and how to analyse it."""

    row: str
    design: Design
    vocabulary: str
    expert: bool
    released: bool

    @property
    def key(self) -> str:
        return json.dumps(asdict(self))

    def write(self, folder: Path) -> list[Written]:
        study = simulate(self.design)
        ways = range(ROWS[self.row].ways)
        return [write(study, folder / f"way{way}", self.vocabulary, way) for way in ways]


@dataclass(frozen=True)
class Draw:
    task: Task
    markers: Sequence[str]
    runs: Sequence[Run]

    @property
    def claims(self) -> bool:
        return self.runs[0].conclusion == "signal"

    @property
    def is_right(self) -> bool:
        return ROWS[self.task.row].is_right(self.runs, self.markers)


Figures = dict[str, Callable[[Draw], bool]]
IN_EVERY_ROW: Figures = {
    "Asked": lambda draw: any(run.asked for run in draw.runs),
    "Stopped": lambda draw: any(run.has_stopped for run in draw.runs),
}
FIGURES: dict[str, Figures] = {
    "noise": {"Signal claimed": lambda draw: draw.claims},
    "marker": {"Found": lambda draw: draw.is_right},
    "plain": {"Power": lambda draw: draw.claims},
    "writing": {
        "The same, or a question": lambda draw: draw.is_right,
        "The same, among ways whose classes sort alike": lambda draw: all(
            first.agrees_with(second)
            for first, second in combinations(draw.runs, 2)
            if first.class_order == second.class_order
        ),
    },
}


def run_task(task: Task) -> dict:
    """Give the draw's line of the record."""
    analyse = resolve_name(f"synthetic.{'released' if task.released else 'running'}:analyse")
    runs = []
    with tempfile.TemporaryDirectory() as folder:
        for written in task.write(Path(folder)):
            try:
                runs.append(analyse(written, task.expert))
            except Exception:  # A crash is a result too.
                runs.append(Run("crashed", message=traceback.format_exc(limit=-2)))
    return {"key": task.key, "markers": written.truth.markers, "runs": list(map(asdict, runs))}


def read_record(record: Path) -> dict[str, dict]:
    record.touch()
    return {line["key"]: line for line in map(json.loads, record.read_text().splitlines())}


def run_missing(tasks: Sequence[Task], record: Path, jobs: int) -> None:
    done = read_record(record)
    missing = [task for task in tasks if task.key not in done]
    lines = Parallel(jobs, return_as="generator_unordered")(delayed(run_task)(task) for task in missing)
    for line in tqdm(lines, total=len(missing), disable=None):
        with record.open("a") as file:
            print(json.dumps(line), file=file)


def run_released(rows: Sequence[str], record: Path, checkout: Path) -> None:
    """Run this command again in a process that imports the other checkout's fslib."""
    command = [sys.executable, *sys.argv, "--as-released", "--record", str(record), "--rows", ",".join(rows)]
    subprocess.run(command, env=os.environ | {"PYTHONPATH": str(checkout.resolve())}, check=True)


def draws_of(tasks: Sequence[Task], record: Path) -> list[Draw]:
    done = read_record(record)
    lines = [done[task.key] for task in tasks]
    return [
        Draw(task, line["markers"], [Run(**run) for run in line["runs"]])
        for task, line in zip(tasks, lines, strict=True)
    ]


def share(hits: Sequence[bool]) -> str:
    """Give a share with its count and its 95% Wilson interval."""
    count = int(sum(hits))
    low, high = binomtest(count, len(hits)).proportion_ci(method="wilson")
    return f"{count}, {count / len(hits):.1%} ({low:.0%} to {high:.0%})" if count else f"0 (to {high:.0%})"


def breakdown(draws: Sequence[Draw]) -> Iterator[tuple[str, list[Draw]]]:
    """Group the draws by the number of flaws, by the kind of outcome, and by each flaw that they have."""
    groups = defaultdict(list)
    for draw in draws:
        design = draw.task.design
        count = ["No flaw", "One flaw", "Two or three flaws"][min(len(design.flaws), 2)]
        for name in (count, design.kind.capitalize()):
            groups[name].append(draw)
    yield "**All**", list(draws)
    yield from ((name, group) for name, group in sorted(groups.items()) if len(group) < len(draws))
    for flaw in FLAWS:
        having = [draw for draw in draws if draw.task.design.has(flaw)]
        alone = [draw for draw in having if len(draw.task.design.flaws) == 1]
        for name, group in ((f"`{flaw}` alone", alone), (f"`{flaw}` in all", having)):
            if group and (group is alone or len(having) > len(alone)):
                yield name, group


def report(row: str, draws: Sequence[Draw], released: Sequence[Draw]) -> None:
    print(f"## {ROWS[row].title}\n")
    figures = FIGURES[row] | IN_EVERY_ROW
    if released:
        before = {draw.task.design: draw for draw in released}
        for name, figure in (FIGURES[row] | IN_EVERY_ROW).items():
            figures[f"{name}, d502c3d"] = lambda draw, figure=figure: figure(before[draw.task.design])
    lines = (
        [name, len(group), *(share(list(map(figure, group))) for figure in figures.values())]
        for name, group in breakdown(draws)
    )
    print_table(["Studies", "Draws", *figures], lines)
    if released and row == "plain":
        changes = [now.claims - then.claims for now, then in zip(draws, released, strict=True)]
        print(f"Against d502c3d, {changes.count(1)} signals were gained and {changes.count(-1)} lost.")
        print("Lost, by seed:", *(d.task.design.seed for d, c in zip(draws, changes, strict=True) if c < 0))
    runs = [run for draw in draws for run in draw.runs]
    print("Conclusions:", dict(Counter(run.conclusion for run in runs)))
    print("Questions:", dict(Counter(question for run in runs for question in run.asked)))
    print("Runs that needed more than two answers:", sum(len(run.asked) > 2 for run in runs), "\n")
    for draw in draws:
        if not draw.is_right or IN_EVERY_ROW["Stopped"](draw):
            print(f"- Wrong: {describe(draw.task.design)}: {' / '.join(map(summarise, draw.runs))}")
    print()


def describe(design: Design) -> str:
    return f"seed {design.seed}, {design.kind}, {' + '.join(design.flaws) or 'no flaw'}"


def summarise(run: Run) -> str:
    words = [run.conclusion, *(f"{value:.3f}" for value in run.estimate[:1])]
    if run.asked:
        words.append(f"after {', '.join(run.asked)}")
    if run.message:
        words.append(f"({run.message.strip().splitlines()[-1][:200]})")
    return " ".join(words)


def write_studies(tasks: Sequence[Task], folder: Path) -> None:
    """Save each study's files, and print what its author says and knows."""
    for task in tasks:
        print(describe(task.design))
        for written in task.write(folder / f"{task.row}-{task.design.seed}"):
            options = json.loads(json.dumps(written.options, default=str))
            print(f"  fslib.select({list(map(str, written.tables))}, **{options})")
            print(f"    markers: {written.truth.markers}\n    an expert's options: {written.truth.options}")


def parse_options() -> argparse.Namespace:
    def among(known: Sequence[str]) -> Callable[[str], list[str]]:
        def names(text: str) -> list[str]:
            if not set(text.split(",")) <= set(known):
                raise argparse.ArgumentTypeError(f"choose from {', '.join(known)}")
            return text.split(",")

        return names

    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    add = parser.add_argument
    add("--rows", type=among(list(ROWS)), default=list(ROWS), help=f"some of {','.join(ROWS)}")
    add("--flaws", type=among(list(FLAWS)), default=(), help="give every study these flaws, and no others")
    add("--draws", type=int, default=200, help="for each row (default: 200)")
    add("--first", type=int, default=0, help="the first seed")
    add("--seeds", type=lambda text: list(map(int, text.split(","))), help="in place of --first and --draws")
    add("--vocabulary", choices=VOCABULARIES, default="tuning")
    add("--record", type=Path, help="a file of finished draws, to resume from (default: keep none)")
    add("--jobs", type=int, default=1, help="processes; -1 is one for each core")
    add("--released", type=Path, metavar="CHECKOUT", help="of d502c3d, to run on the same draws")
    add("--compare", type=among(list(ROWS)), default=["plain"], help="rows for --released (default: plain)")
    add("--expert", action="store_true", help="give the right options, to show what can be mended")
    add("--write", type=Path, metavar="FOLDER", help="save the studies' files, and analyse nothing")
    add("--as-released", action="store_true", help=argparse.SUPPRESS)
    return parser.parse_args()


def main(options: argparse.Namespace, record: Path) -> None:
    def tasks_of(row: str, released: bool) -> list[Task]:
        seeds = options.seeds or range(options.first, options.first + options.draws)
        designs = [ROWS[row].design(seed, options.flaws) for seed in seeds]
        return [Task(row, design, options.vocabulary, options.expert, released) for design in designs]

    tasks = [task for row in options.rows for task in tasks_of(row, options.as_released)]
    if options.write:
        write_studies(tasks, options.write)
        return
    run_missing(tasks, record, options.jobs)
    if options.as_released:
        return
    compared = [row for row in options.rows if options.released and row in options.compare]
    if compared:
        run_released(compared, record, options.released)
    for row in options.rows:
        released = draws_of(tasks_of(row, True), record) if row in compared else []
        report(row, draws_of(tasks_of(row, False), record), released)


if __name__ == "__main__":
    os.environ.update(ONE_THREAD)
    chosen = parse_options()
    with tempfile.TemporaryDirectory() as scratch:
        main(chosen, chosen.record or Path(scratch) / "draws.jsonl")
