"""Findings are made as data all over the source, and worded in one place. The two must fit."""

import ast
import inspect
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from string import Formatter

import pytest

import fslib
from fslib.findings import note
from fslib.report.findings import WORDINGS, answer_label, platforms

SOURCE = Path(fslib.__file__).parent
WORDS = SOURCE / "report" / "findings"
MAKERS = {"note": 0, "warning": 0, "question": 0}  # each function, and which of its arguments is the id


@dataclass(frozen=True)
class Made:
    """A place in the source that makes a finding."""

    id: str
    where: str
    facts: frozenset[str] | None  # None unless the call names them all


def modules() -> Iterator[tuple[Path, ast.Module]]:
    for path in sorted(SOURCE.rglob("*.py")):
        text = path.read_text(encoding="utf-8")
        if (
            re.search(r"fslib.findings import.*(note|warning|question|Changes)", text)
            and WORDS not in path.parents
        ):
            yield path, ast.parse(text)


def calls(tree: ast.AST, names: dict[str, int]) -> Iterator[tuple[ast.Call, ast.expr]]:
    """Each call of one of these functions, with the argument that is its id."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id in names:
            yield node, node.args[names[node.func.id]]


def helpers(tree: ast.Module) -> dict[str, int]:
    """The functions that are handed an id, and make the finding."""
    found = {}
    for function in ast.walk(tree):
        if isinstance(function, ast.FunctionDef):
            parameters = [parameter.arg for parameter in function.args.args]
            for _, given in calls(function, MAKERS):
                if isinstance(given, ast.Name) and given.id in parameters:
                    found[function.name] = parameters.index(given.id)
    return found


def findings_made() -> Iterator[Made]:
    for path, tree in modules():
        for call, given in calls(tree, MAKERS | helpers(tree)):
            named = [keyword.arg for keyword in call.keywords]
            whole = None not in named and ast.unparse(call.func) in MAKERS
            for choice in [given.body, given.orelse] if isinstance(given, ast.IfExp) else [given]:
                if isinstance(choice, ast.Constant):
                    yield Made(
                        choice.value, f"{path.name}:{call.lineno}", frozenset(named) if whole else None
                    )


def answers_made() -> Iterator[dict[str, object]]:
    """The answers that are written out: among a finding's arguments, or under a name that says so."""
    for path, tree in modules():
        places = [answer for call, _ in calls(tree, MAKERS) for answer in call.args[1:]]
        for node in ast.walk(tree):
            if isinstance(node, ast.Assign) and re.fullmatch("answers?", ast.unparse(node.targets[0])):
                places.append(node.value)
        if path.name == "answers.py":
            places.append(tree)
        for node in (node for place in places for node in ast.walk(place)):
            if isinstance(node, ast.Dict) and all(isinstance(key, ast.Constant) for key in node.keys):
                yield {
                    key.value: example(key.value, value)
                    for key, value in zip(node.keys, node.values, strict=True)
                }


def example(option: str, value: ast.expr) -> object:
    if isinstance(value, ast.Constant):
        return value.value
    if ast.unparse(value) == "NONE":
        return "none"
    return {"missing_code": -999, "merge_classes": {"a": "b"}, "values": "ct"}.get(option, ["a", "b", "c"])


def test_the_source_is_seen_to_make_findings_and_answers():
    assert {"encoding", "unlike_samples", "orientation.levels"} <= {made.id for made in findings_made()}
    assert {"layout", "sheet", "long", "drop_classes"} <= {name for made in answers_made() for name in made}


def test_every_finding_that_the_source_makes_has_a_wording():
    assert [made for made in findings_made() if made.id not in WORDINGS] == []


def test_every_wording_is_of_a_finding_that_the_source_makes():
    """The two parts of an id are looked for apart, since some ids are put together, as f"{kind}.few" is."""
    source = "".join(path.read_text("utf-8") for path in SOURCE.rglob("*.py") if WORDS not in path.parents)
    parts = set(re.findall(r"""(?<=[".])\w+(?=[".])""", source))
    assert [name for name in WORDINGS if not parts.issuperset(name.split("."))] == []


def test_every_finding_has_the_facts_that_its_wording_needs():
    lacking = {}
    for made in findings_made():
        wording = WORDINGS.get(made.id, "")
        if made.facts is None or made.id in platforms.SOURCES:  # `to_table` adds to a source's facts
            continue
        if isinstance(wording, str):
            fields = [field for _, field, _, _ in Formatter().parse(wording) if field]
            if needed := {re.split(r"[.\[]", field)[0] for field in fields} - made.facts:
                lacking[made.where] = needed
        else:
            inspect.signature(wording).bind(**dict.fromkeys(made.facts - {"cohort"}))
    assert lacking == {}


def test_every_answer_that_the_source_offers_has_a_label():
    for answer in answers_made():
        assert answer_label(answer)[0].isupper(), answer


def reasons_given() -> list[str]:
    """Why adapters set samples, features or rows aside."""
    paths = [*SOURCE.glob("reading/adapters/*.py"), *SOURCE.glob("reading/platforms/*.py")]
    source = "".join(path.read_text("utf-8") for path in paths)
    given = re.findall(r'(?:without_(?:samples|features)\(.*, |dropped_as(?:=|: str = ))"(\w+)"', source)
    return sorted({*given, "q_values"})


def test_every_reason_that_has_words_is_given_by_an_adapter():
    assert reasons_given() == sorted(platforms._REASONS)


@pytest.mark.parametrize("reason", reasons_given())
def test_every_reason_for_which_an_adapter_sets_something_aside_has_words(reason):
    left_out = note("platform.samples_left_out", reason=reason, names=["QC1", "QC2"])
    assert re.fullmatch(r"Left out as [a-z ,']+: 2 samples \(QC1 and QC2\)\.", left_out.message)


def test_no_wording_names_a_flag():
    named = [flag for path in WORDS.glob("*.py") for flag in re.findall(r"--[a-z]+", path.read_text("utf-8"))]
    assert named == []
