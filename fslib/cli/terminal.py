"""What a command prints. Results go to standard output, and progress and notes to standard error."""

import re
import sys
import threading
from collections.abc import Callable
from contextlib import closing
from typing import TYPE_CHECKING, Any

from fslib.cli.flags import as_flags
from fslib.findings import Finding
from fslib.progress import Progress
from fslib.report.findings import with_answers

if TYPE_CHECKING:
    import pandas as pd

SHOWN_ROWS = 30
_CONTROL_CODE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    """The text with control codes spelled out, so that a name in a file cannot command the terminal."""
    return _CONTROL_CODE.sub(lambda code: f"\\x{ord(code[0]):02x}", text)


def say(*lines: str) -> None:
    """Print results, a line for each argument."""
    print(printable("\n".join(lines)))


def note(text: str) -> None:
    print(printable(text), file=sys.stderr, flush=True)


def note_saved(out: str | None, files: str) -> None:
    note(f"Saved {files} in {out}." if out else f"Nothing was saved; add --out DIR for {files}.")


def finding_line(finding: Finding) -> str:
    """A finding, with the flags that answer it or undo what was done."""
    return f"{finding.level.capitalize()}: {with_answers([finding], as_flags)}"


def _three_digits(number: float) -> str:
    """1470 is easier to read than 1.47e+03."""
    return f"{number:.0f}" if 999 < abs(number) < 1e6 else f"{number:.3g}"


def show(table: "pd.DataFrame", most_rows: int | None = SHOWN_ROWS) -> None:
    shown = table.iloc[:most_rows]
    say(shown.to_string(index=False, float_format=_three_digits, na_rep=""))
    if len(shown) < len(table):
        say(f"... and {len(table) - len(shown):,} more")


class _Bar:
    """A progress bar that makes way for notes, and starts afresh after each."""

    LAYOUT = "{percentage:3.0f}%|{bar:20}| {elapsed} {desc}"

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._shown: Any = None

    def report(self, share: float, stage: str) -> None:
        with self._lock:
            if self._shown is None:
                self._shown = self._started()
            if share > 0.05:  # Before that, the time left is a wild guess.
                self._shown.bar_format = self.LAYOUT.replace("{elapsed}", "{elapsed}<{remaining}")
            self._shown.set_description_str(printable(stage), refresh=False)
            self._shown.update(max(0, min(share, 1 - 1e-9) - self._shown.n))

    def notice(self, finding: Finding) -> None:
        self.close()
        note(finding_line(finding))

    def close(self) -> None:
        with self._lock:
            if self._shown is not None:
                self._shown.close()
            self._shown = None

    def _started(self) -> Any:
        from tqdm import tqdm

        pace = 0.2 if sys.stderr.isatty() else 5  # In a log it cannot be redrawn.
        return tqdm(
            total=1, bar_format=self.LAYOUT, leave=False, delay=0.3, mininterval=pace, miniters=0, smoothing=0
        )


def with_progress(job: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
    """Call one of the public functions under a progress bar, which is gone before any result is printed."""
    with closing(_Bar()) as bar:
        return job(*arguments, **options, progress=Progress(bar.report, notice=bar.notice))
