"""Choices made after seeing a score, which spend that score. Every sentence about them is here."""

from fslib.errors import listed
from fslib.report.result import Result
from fslib.selection.recipe import KEEP_RULES, Recipe

PICKED_IN_METHODS = (
    "The settings were picked from among the candidates of an earlier run, after seeing their scores on "
    "the same samples. The estimate is not corrected for that pick, and is therefore optimistic."
)


def cutoff_set_by_hand(recipe: Recipe) -> bool:
    return recipe.keep not in KEEP_RULES and recipe.method == "custom"


def is_untouched(result: Result) -> bool:
    """Whether no choice can have been made by looking at the samples that the panel was tested on."""
    recipe = result.recipe
    if recipe.picked or result.analysis.has_other_runs:
        return False
    # The curve and the ranking show a held-out share along with the other samples.
    chosen_by_hand = cutoff_set_by_hand(recipe) or result.may_be_picked
    return not (recipe.test_share and chosen_by_hand)


def choice_caveats(result: Result) -> list[str]:
    """What the user chose that may flatter the estimate."""
    recipe = result.recipe
    sentences = []
    if recipe.picked:
        sentences.append("The estimate to report is that of the earlier run, which was made before the pick.")
    if cutoff_set_by_hand(recipe):
        sentences.append(
            f"The cutoff ({recipe.keep}) was held fixed in every fold. "
            "If it was chosen after seeing the curve, the estimate is a little optimistic."
        )
    if result.may_be_picked:
        is_part = recipe.force and not recipe.only
        which = f"forced features ({listed(recipe.force, 4)})" if is_part else "listed features"
        sentences.append(
            f"The {which} were held fixed in every fold. If they were chosen by looking at these "
            "samples, the estimate is optimistic, and only new samples can validate them."
        )
    return sentences
