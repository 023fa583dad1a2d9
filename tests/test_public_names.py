"""Every public name documents its arguments, and its example runs."""

import doctest
import inspect
import re
import sys

import pytest

import fslib

EVERY = {name: getattr(fslib, name) for name in fslib.__all__}
EVERY["Dataset.from_arrays"] = fslib.Dataset.from_arrays
# No user makes one of the first three from its fields, and each of a Spec's has its help.
CALLED = {
    name: named for name, named in EVERY.items() if name not in ("Dataset", "InputError", "Result", "Spec")
}


@pytest.mark.parametrize("name", CALLED)
def test_each_argument_is_documented(name):
    section = CALLED[name].__doc__.partition("Parameters\n")[2]
    headings = re.findall(r"^ *([\w, ]+) : ", section, re.MULTILINE)
    documented = {argument for heading in headings for argument in heading.split(", ")}
    assert set(inspect.signature(CALLED[name]).parameters) <= documented


@pytest.mark.parametrize("name", EVERY)
def test_the_example_gives_what_it_shows(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = dict(vars(sys.modules[EVERY[name].__module__]))
    example = doctest.DocTestParser().get_doctest(EVERY[name].__doc__, names, name, None, 0)
    result = doctest.DocTestRunner().run(example)
    assert result.attempted > 0
    assert result.failed == 0
