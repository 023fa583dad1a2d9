"""The command line."""

import io
import os
import sys
from collections.abc import Sequence
from pkgutil import resolve_name

from fslib.cli.arguments import parser
from fslib.cli.flags import as_flags
from fslib.cli.terminal import note
from fslib.errors import InputError
from fslib.findings import OpenQuestions
from fslib.report.findings import with_answers
from fslib.startup import collect_garbage_seldom


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a pipe on Windows cannot spell every name
    if argv is None:
        argv = sys.argv[1:]
        collect_garbage_seldom()
    options = parser().parse_args(argv or ["app"])
    try:
        resolve_name(options.function)(options)
    except OpenQuestions as error:
        note(f"fslib: {with_answers(error.questions, as_flags)}")
        return 2
    except InputError as error:
        note(f"fslib: {error}")
        return 2
    except KeyboardInterrupt:
        note("\nfslib: stopped. With the same --out, the same command resumes.")
        os._exit(130)  # rather than wait for the threads' folds
    except BrokenPipeError:
        os._exit(0)
    except OSError as error:
        if error.filename is None:  # No file of the user's is at fault.
            raise
        note(f"fslib: Cannot use {error.filename}: {error.strerror}. Check the path, or choose another.")
        return 2
    return 0
