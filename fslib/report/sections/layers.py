"""Whether a second assay is worth its cost."""

from collections import Counter

from fslib.dataset.layers import layer_of
from fslib.errors import listed
from fslib.evaluation.wording import figure, metric_title, with_interval
from fslib.outcomes.records import Estimate
from fslib.report.blocks import Cited, Figure, Section, TextTable
from fslib.report.plots import BLUE, GREY, Axis, forest
from fslib.report.result import Result
from fslib.report.sentences.prose import capitalised

TOGETHER = "All together"


def members_by_layer(result: Result) -> Counter[str]:
    """How many of the panel's members each layer has. Empty for one table."""
    return Counter(layer_of(result.data.features[j]) for j in result.columns if result.data.layers)


def from_layers(result: Result) -> str:
    """The panel's layers in words, such as ``6 from protein and 4 from mrna``, or ``from mrna``."""
    counts = members_by_layer(result)
    if len(counts) == 1:
        return f"from {next(iter(counts))}"
    return listed(f"{count:,} from {name}" for name, count in counts.most_common())


def worth_sentence(result: Result) -> str:
    compared = result.reported.layers
    if compared is None:
        return ""
    best = compared.alone[compared.best]
    others = [name for name in compared.searched if name != compared.best]
    together = (
        "all layers" if len(compared.searched) == len(result.data.layer_names) else "the layers searched"
    )
    seen = (
        f"Alone, {compared.best} gave {metric_title(best)} {figure(best.metric, best.value)}, against "
        f"{figure(best.metric, compared.together.value)} for {together} together"
    )
    adding = f"Adding {others[0]}" if len(others) == 1 else "Taken as a whole, adding the others"
    if compared.others_add:
        finding = f"{adding} helped"
    elif compared.gain.high < 0:
        finding = f"{adding} did harm"
    else:
        finding = f"{adding} was not shown to help"
    return f"{seen}. {finding}: the gain was {with_interval(compared.gain)}."


def needless_layers(result: Result) -> str:
    """The sentence on their worth, if the panel needs assays that were not shown to help."""
    compared = result.reported.layers
    if compared is None or compared.others_add or len(members_by_layer(result)) < 2:
        return ""
    return worth_sentence(result)


def layers_section(result: Result) -> Section:
    section = Section("What each layer adds")
    compared = result.reported.layers
    if compared is None or result.is_too_small:
        return section
    title = metric_title(compared.together)
    members = members_by_layer(result)
    sizes = {name: len(result.data.members[name].names) for name in compared.searched}

    def cells(name: str, features: int, chosen: int, estimate: Estimate) -> list[str]:
        return [name, f"{features:,}", f"{chosen:,}", with_interval(estimate)]

    rows = [cells(name, sizes[name], members[name], one) for name, one in compared.alone.items()]
    rows.append(cells(TOGETHER, sum(sizes.values()), members.total(), compared.together))
    note = (
        "The whole selection was redone within each layer, on the same folds. The best layer was picked by "
        "these scores, so its own is a little optimistic, and the gain over it cautious."
    )
    headings = ["Layer", f"{capitalised(result.noun)}s", "In the panel", f"Cross-validated {title}"]
    table = TextTable("Each layer alone, and all together", headings, rows, note)
    dots = [(name, one, GREY) for name, one in compared.alone.items()] + [(TOGETHER, compared.together, BLUE)]
    plot = forest("Each layer alone, and all together", dots, Axis(f"Held-out {title}"), None)
    section.extras.append(Figure("layers", "Lines are 95% intervals.", plot))
    return section.say(Cited("Each layer was also validated alone", [table]), worth_sentence(result))
