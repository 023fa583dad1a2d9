"""The flags, signatures and catalogue names of each release, which programs may rely on."""

import argparse
import inspect
import json
from operator import attrgetter
from pathlib import Path

import pytest

import fslib
from fslib import catalogue
from fslib.cli.arguments import parser

RELEASED = json.loads((Path(__file__).with_name("format-1") / "interface.json").read_text("utf-8"))
COMMANDS = [name.removeprefix("fslib ") for name in RELEASED if name.startswith("fslib ")]


@pytest.mark.parametrize("command", COMMANDS)
def test_every_released_flag_is_still_taken(command):
    (commands,) = [action for action in parser()._actions if isinstance(action, argparse._SubParsersAction)]
    flags = commands.choices[command]._option_string_actions
    for flag, then in RELEASED[f"fslib {command}"].items():
        assert (flags[flag].nargs != 0) == then["takes_value"]
        assert flags[flag].choices is None or set(then["choices"]) <= set(flags[flag].choices)


@pytest.mark.parametrize("name", RELEASED["signatures"])
def test_every_released_argument_keeps_its_place_and_default(name):
    now = inspect.signature(attrgetter(name)(fslib)).parameters
    released = RELEASED["signatures"][name]
    for place, then in enumerate(released):
        parameter = now[then["name"]]
        if then["kind"] == "POSITIONAL_OR_KEYWORD":
            assert parameter.kind.name == then["kind"]
            assert list(now).index(parameter.name) == place
        if then["default"] is not None:
            assert repr(parameter.default) == then["default"]
    added = now.keys() - {then["name"] for then in released}
    assert all(now[name].default is not inspect.Parameter.empty for name in added)


@pytest.mark.parametrize("kind", ["METHODS", "RANKERS", "SEARCHES", "MODELS", "METRICS"])
def test_every_released_name_still_suits_its_outcomes(kind):
    for name, tasks in RELEASED[kind].items():
        assert set(tasks) <= set(getattr(catalogue, kind)[name].tasks)
