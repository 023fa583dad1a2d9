"""Whether a run found anything, and whether it could have."""

from fslib.dataset.dataset import Dataset
from fslib.errors import counted
from fslib.evaluation.analysis import Analysis
from fslib.models.splitter import units
from fslib.outcomes.kind import Scarcest
from fslib.selection.curve import chance_level


def has_signal(analysis: Analysis, data: Dataset) -> bool | None:
    """Whether the panel did better than chance; None without validation."""
    if analysis.evidence is None:
        return None
    # With few cohorts the interval of their average is wide, even where each on its own leaves no doubt.
    each = analysis.cohorts.each if analysis.cohorts and not analysis.test else ()
    if len(each) > 1 and all(one.estimate.low > data.kind.chance for one in each):
        return True
    return is_clear_of_chance(analysis, data)


def is_clear_of_chance(analysis: Analysis, data: Dataset) -> bool:
    """Whether the headline has an interval, and all of it is better than chance."""
    if analysis.evidence is None:
        return False
    found = analysis.evidence.performance.metrics
    names = [name for name in (analysis.recipe.metric, data.kind.metric) if name in found]
    levels = {name: level for name in names if (level := chance_level(name, data)) is not None}
    return all(found[name].low > level for name, level in levels.items())


def is_too_small(analysis: Analysis, data: Dataset) -> bool:
    """Whether no signal was shown by a study that could hardly have shown one."""
    return _scarcest(data).units < data.kind.least_to_validate and not has_signal(analysis, data)


def what_limits(data: Dataset) -> str:
    """What limits the study, such as ``4 samples in the smallest class, "treated"``."""
    scarcest = _scarcest(data)
    count = counted(scarcest.units, "patient" if data.groups else "sample")
    return data.kind.scarcest_phrase.format(count=count, name=scarcest.name)


def _scarcest(data: Dataset) -> Scarcest:
    return data.kind.scarcest(data.truth, units(data), data.model_classes)
