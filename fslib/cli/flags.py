"""The Spec's options as flags: how each is added to a command, and how a finding's answer is typed."""

import csv
import io
import json
import shlex
from argparse import ArgumentParser, Namespace
from collections.abc import Mapping
from typing import Any

from fslib.options import Names, Option, options_of
from fslib.spec import GROUPS, OPTIONS, TAKEN_BY, Spec

MOST_NEEDED = (
    *("target", "positive", "time", "labels", "group", "batch", "covariates"),
    *("max_features", "method", "test", "out", "recipe"),
)


def flag_of(name: str) -> str:
    """The flag of an option. That of a switch which is on by default turns it off."""
    prefix = "--no-" if OPTIONS[name].default is True else "--"
    return prefix + name.replace("_", "-")


def add_flags(command: ArgumentParser, job: str) -> None:
    """Add a flag for each option that the job takes, under its group's title."""
    sections: dict[str, Names] = {"most analyses need only these": MOST_NEEDED if job == "select" else ()}
    for group in GROUPS:
        title = str(group.__doc__).removesuffix(".")
        sections[title[0].lower() + title[1:]] = tuple(options_of(group))
    waiting = set(TAKEN_BY[job])
    for title, names in sections.items():
        section = command.add_argument_group(title)
        for name in filter(waiting.__contains__, names):
            section.add_argument(*_flags(name, job), dest=name, **_settings(OPTIONS[name]))
        waiting -= set(names)
    # The most needed go above argparse's own section, and it has no public way to put them there.
    command._action_groups.insert(1, command._action_groups.pop(2))


def _flags(name: str, job: str) -> list[str]:
    if job != "curve":
        return [flag_of(name)]
    # The curve's own command has no other model, metric or folds to tell these from.
    return ["--models", "--model"] if name == "curve_models" else [flag_of(name).replace("curve-", "")]


def _settings(option: Option) -> dict[str, Any]:
    text = option.help.replace("%", "%%")
    if option.kind.parse is None:
        return {"action": "store_const", "const": not option.default, "help": text}
    return {
        "action": "extend" if option.kind.unsaid == () else "store",
        "type": option.kind.parse,
        "choices": option.choices or None,
        "metavar": None if option.choices else option.placeholder,
        "help": text if option.default is None else f"{text} (default: {_typed(option.default)})",
    }


def spec_of(parsed: Namespace) -> Spec:
    return Spec(**{name: value for name, value in vars(parsed).items() if name in OPTIONS})


def as_flags(answer: Mapping[str, Any]) -> str:
    """What to add to a command, to give this answer. A list that is given twice adds up."""
    words = []
    for name, value in answer.items():
        if isinstance(value, bool):
            words += [flag_of(name)] if value != bool(OPTIONS[name].default) else []
        elif value is not None:
            is_layout = name.endswith("layout") and isinstance(value, dict)
            text = json.dumps(value) if is_layout else _typed(value)
            # argparse would take a value that starts with a dash for another flag.
            words += [f"{flag_of(name)}={text}"] if text.startswith("-") else [flag_of(name), text]
    return shlex.join(words) or f"leave out {' and '.join(map(flag_of, answer))}"


def _typed(value: Any) -> str:
    if isinstance(value, dict):
        value = [f"{old}={new}" for old, new in value.items()]
    if isinstance(value, list | tuple):
        csv.writer(text := io.StringIO(), lineterminator="").writerow(map(_typed, value))
        return text.getvalue()
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)
