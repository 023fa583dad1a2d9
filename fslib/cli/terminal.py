"""What a command prints. Results go to standard output, and progress and notes to standard error."""

import re
import shlex
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from fslib.progress import Progress

if TYPE_CHECKING:
    import pandas as pd

SHOWN_ROWS = 30
_CONTROL_CODE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    """With control codes spelled out, so that a name in a file cannot command the terminal."""
    return _CONTROL_CODE.sub(lambda code: f"\\x{ord(code[0]):02x}", text)


def say(*lines: str) -> None:
    """Print results, a line for each argument."""
    print(printable("\n".join(lines)))


def note(text: str) -> None:
    print(printable(text), file=sys.stderr, flush=True)


def as_flags(changes: dict[str, Any]) -> str:
    """Changes to the options, as they are typed."""
    words = []
    for name, value in changes.items():
        if value:
            text = ",".join(value) if isinstance(value, list) else str(value)
            words += [f"--{name.replace('_', '-')}", text]
    return shlex.join(words)


def _three_digits(number: float) -> str:
    """1470 is easier to read than 1.47e+03."""
    return f"{number:.0f}" if 999 < abs(number) < 1e6 else f"{number:.3g}"


def show(table: "pd.DataFrame", most_rows: int | None = SHOWN_ROWS) -> None:
    shown = table.iloc[:most_rows]
    say(shown.to_string(index=False, float_format=_three_digits, na_rep=""))
    if len(shown) < len(table):
        say(f"... and {len(table) - len(shown):,} more")


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """In a log, where it cannot be redrawn, it moves only now and then."""
    from tqdm import tqdm

    lock = threading.Lock()
    pace = 0.2 if sys.stderr.isatty() else 5
    layout = "{percentage:3.0f}%|{bar:20}| {elapsed} {desc}"
    with tqdm(
        total=1, bar_format=layout, leave=False, delay=0.3, mininterval=pace, miniters=0, smoothing=0
    ) as bar:

        def report(share: float, stage: str) -> None:
            with lock:
                if share > 0.05:  # Before that, the time left is a wild guess.
                    bar.bar_format = layout.replace("{elapsed}", "{elapsed}<{remaining}")
                bar.set_description_str(printable(stage), refresh=False)
                bar.update(max(0, min(share, 1 - 1e-9) - bar.n))

        yield Progress(report)
