"""Which sections each form of a result holds, and in what order."""

from collections.abc import Iterable

from fslib.report.blocks import Section
from fslib.report.result import Result
from fslib.report.sections.cohorts import cohorts_section
from fslib.report.sections.estimate import where_tested
from fslib.report.sections.features import features_section, gene_sets_section
from fslib.report.sections.layers import layers_section
from fslib.report.sections.model import model_section
from fslib.report.sections.panel import panel_section
from fslib.report.sections.participants import participants_section
from fslib.report.sections.performance import baselines_section, performance_section
from fslib.report.sections.performance.calibration import calibration_section
from fslib.report.sections.sizes import sizes_section
from fslib.report.sections.validations import next_study_section, validations_section


def results(result: Result) -> list[Section]:
    """A study that is too small to validate a model leads with what it can show."""
    panel = [
        panel_section(result),
        *held_out(result),
        layers_section(result),
        sizes_section(result),
        cohorts_section(result),
    ]
    features = [features_section(result), gene_sets_section(result)]
    body = [*features, *panel] if result.is_too_small else [*panel, *features]
    return filled([participants_section(result), *body, model_section(result), next_study_section(result)])


def held_out(result: Result) -> list[Section]:
    """The performance, the calibration and the baselines."""
    sections = [performance_section(result)]
    if result.assessment:
        sections.append(calibration_section(result.assessment, where_tested(result)))
    return filled([*sections, baselines_section(result), validations_section(result)])


def in_brief(result: Result) -> list[Section]:
    """The sections for a terminal or a notebook."""
    return filled(
        [panel_section(result), performance_section(result), layers_section(result), cohorts_section(result)]
    )


def filled(sections: Iterable[Section]) -> list[Section]:
    """Those that apply to the run."""
    return [section for section in sections if section.blocks]
