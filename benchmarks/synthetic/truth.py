"""What a study's author knows, and so how they would answer fslib's questions."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from .columns import IDENTIFIERS
from .design import Design
from .samples import SHARED

Options = dict[str, Any]
LATER = ("time", "relapse", "relapse_time", "consequence")


@dataclass(frozen=True)
class Truth:
    """The truth about a study, in the names of its files.

    Attributes
    ----------
    markers : the features that follow the outcome in truth.
    headings : the column of each role that the study has, such as "outcome" or "age".
    levels : the classes from the control up, or the statuses for censored and the event.
    patient_rule : the rule that takes the patient from a sample's name, if it holds one.
    """

    design: Design
    markers: tuple[str, ...]
    headings: dict[str, str]
    levels: tuple[str, ...]
    patient_rule: str | None
    samples_in: str

    @property
    def outcome(self) -> Options:
        """The options that name the outcome. For survival it is a status, its time and the event's word."""
        named = {"target": self.headings["outcome"]}
        if self.design.kind == "survival" and not self.design.has("follow_up"):
            named |= {"time": self.headings["time"], "positive": self.levels[1]}
        return named

    @property
    def options(self) -> Options:
        """The options that an expert would give, which mend every flaw that can be mended."""
        design = self.design
        options = {
            "target": self.headings["outcome"],
            "time": self.headings.get("time"),
            "positive": self.levels[1] if len(self.levels) == 2 else None,
            "samples_in": self.samples_in,
            "group": self.headings.get("patient"),
            "patient_rule": self.patient_rule,
            "batch": self.headings["batch"] if design.has_family("batch") else self.headings.get("cohort"),
            "covariates": self._columns(*(name for name in ("age", "sex") if design.has(name))),
            "exclude": self._columns(*LATER[1:], *IDENTIFIERS),
            "normalise": "pqn" if design.has_family("dilution") else None,
            "prefiltered": "yes" if design.has("prefiltered") else "no",
        }
        if self._has_repeats and not options["group"] and not self.patient_rule:
            options["patient_rule"] = "near-identical"
        return {name: value for name, value in options.items() if value}

    def answer(self, offered: Sequence[Options]) -> Options:
        """Choose the true answer that is most like an expert's.

        If none is true, give the right values for the options that were asked about, which may be none.
        """
        right = self.options
        true = [answer for answer in offered if all(self.allows(*change) for change in answer.items())]
        if true:
            return max(true, key=lambda answer: sum(right.get(name) == answer[name] for name in answer))
        return {name: right[name] for answer in offered for name in answer if name in right}

    def allows(self, option: str, value: Any) -> bool:
        """Whether this value of an option says something true of the study."""
        if value in (None, "none"):
            return option not in self.options
        match option:
            case "layout":
                return value == "guess"
            case "task":
                return (value == "regression") == (self.design.kind == "number")
            case "positive":
                return str(value).casefold() == self.options.get("positive", "").casefold()
            case "merge_classes":
                return all(old.casefold() == new.casefold() for old, new in dict(value).items())
            case "patient_rule":
                return self._has_repeats and (value == "near-identical" or self.patient_rule is not None)
            case "group":
                return value in self._columns("patient", "hospital_number")
            case "batch":
                return value in self._columns("batch", "cohort")
            case "normalise":
                return self.design.has_family("dilution")
            case "covariates":
                return set(value) <= set(self._columns("age", "sex"))
            case "after_outcome":
                return set(value) <= set(self._columns(*LATER))
            case "exclude":
                return set(value) <= set(self.headings.values()) - self._needed
            case "include":
                return set(value).isdisjoint(self.headings.values())
        return value == self.options.get(option)

    @property
    def _has_repeats(self) -> bool:
        return self.design.has_family("patients") or self.design.has("copies", *SHARED)

    @property
    def _needed(self) -> set[str]:
        """The columns without which the study cannot be analysed rightly."""
        right = self.options
        named = [self.outcome.get("time"), *(right.get(name) for name in ("target", "group", "batch"))]
        return {*filter(None, named), *right.get("covariates", ())}

    def _columns(self, *roles: str) -> list[str]:
        return [self.headings[role] for role in roles if role in self.headings]
