"""RIPPER (Cohen 1995): an ordered list of rules, from the rarest class to the commonest."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from fslib.arrays import Floats, Mask
from fslib.kernels.splits import best_conditions
from fslib.models.estimators.readable import ReadableClassifier, SortedSamples, comparison, verdict

SURPLUS_BITS = 64  # adding rules stops this far above the shortest description so far
LEAST_COVERED = 2


class Condition(NamedTuple):
    feature: int
    above: bool
    threshold: float

    def holds(self, columns: Floats) -> Mask:
        """A missing value meets no condition."""
        values = columns[self.feature]
        return values > self.threshold if self.above else values <= self.threshold


Rule = tuple[Condition, ...]


class _Tally(NamedTuple):
    positives: int
    negatives: int


class RipperClassifier(ReadableClassifier):
    """The first rule that a sample meets decides, by the classes of the training samples that reached it."""

    def __init__(self, optimisations: int = 2, random_state: int | None = 0) -> None:
        self.optimisations = optimisations
        self.random_state = random_state

    def _learn(self, samples: SortedSamples) -> None:
        seed = int(np.random.default_rng(self.random_state).integers(2**63))
        sizes = np.bincount(samples.y)
        by_size = sizes.argsort(kind="stable")
        left = np.ones(len(samples.y), bool)
        self.rules_: list[Rule] = []
        counts = []
        for place, label in enumerate(by_size[:-1]):
            prior = sizes[label] / sizes[by_size[place:]].sum()
            for rule in _OneClass(samples, left, label, prior, seed).rules(self.optimisations):
                reached = left & _meets(rule, samples.columns)
                if rule and reached.any():
                    self.rules_.append(rule)
                    counts.append(np.bincount(samples.y[reached], minlength=samples.classes))
                    left = left & ~reached
        self.counts_ = np.array([*counts, np.bincount(samples.y[left], minlength=samples.classes)], float)

    def _probabilities(self, X: Floats) -> Floats:
        counts = self.counts_.copy()
        if not counts[-1].any():  # the rules cover every training sample
            counts[-1] = counts.sum(axis=0)
        first = np.argmax([_meets(rule, X.T) for rule in (*self.rules_, ())], axis=0)
        return (counts / counts.sum(axis=1, keepdims=True))[first]

    def _lines(self, features: Sequence[str], classes: Sequence[str]) -> list[str]:
        if not self.rules_:
            return [f"Always {verdict(self.counts_[-1], classes)}"]
        lines: list[str] = []
        for rule, counts in zip(self.rules_, self.counts_[:-1], strict=True):
            tests = " and ".join(comparison(features[c.feature], c.above, c.threshold) for c in rule)
            lines.append(f"{'Else if' if lines else 'If'} {tests}: {verdict(counts, classes)}")
        return [*lines, f"Otherwise {verdict(self.counts_[-1], classes)}"]


def _meets(rule: Rule, columns: Floats) -> Mask:
    met = np.ones(columns.shape[1], bool)
    for condition in rule:
        met &= condition.holds(columns)
    return met


class _OneClass:
    """Learns the rules that tell one class from the other `rows`."""

    def __init__(self, samples: SortedSamples, rows: Mask, label: int, prior: float, seed: int) -> None:
        self.samples = samples
        self.rows = rows
        self.prior = prior
        self.seed = (seed, label)
        self.positive = samples.y == label
        self.labels = self.positive.astype(np.int64)
        self.conditions = 2 * int(samples.distinct[: samples.width].sum())
        self._covers: dict[Rule, Mask] = {}

    def rules(self, optimisations: int) -> list[Rule]:
        rules = self._extended([], 0)
        for turn in range(1, optimisations + 1):
            for place in range(len(rules)):
                rules = self._optimised(rules, place, turn)
            rules = self._extended(rules, turn)
        return rules

    def _extended(self, rules: list[Rule], turn: int) -> list[Rule]:
        """IREP*: grow and prune rules for the positives still uncovered, then drop those that do not pay."""
        shortest = self._bits(rules)
        while ((left := self._uncovered(rules)) & self.positive).any():
            growing, pruning = self._split(left, turn, len(rules))
            rule = self._pruned(self._grown((), growing), pruning, by_accuracy=False)
            hits, false_alarms = self._tally(left & self._covered(rule))
            bits = self._bits([*rules, rule])
            if not rule or hits <= false_alarms or bits > shortest + SURPLUS_BITS:
                break
            rules = [*rules, rule]
            shortest = min(shortest, bits)
        return self._reduced(rules)

    def _optimised(self, rules: list[Rule], place: int, turn: int) -> list[Rule]:
        """Keep one rule, revise it or replace it: whichever gives the shortest description."""
        before = rules[:place]
        rule = rules[place]
        after = rules[place + 1 :]
        growing, pruning = self._split(self._uncovered(before), turn, place)
        pruning &= self._uncovered(after)
        revision = self._pruned(self._grown(rule, growing), pruning, by_accuracy=True)
        replacement = self._pruned(self._grown((), growing), pruning, by_accuracy=True)
        rivals = dict.fromkeys([rule, revision, replacement])
        variants = [[*before, rival, *after] for rival in rivals if rival]
        return min(variants, key=lambda variant: self._bits(self._reduced(variant)))

    def _grown(self, rule: Rule, rows: Mask) -> Rule:
        """Add the condition with the best FOIL gain, until the rule covers no negative row."""
        rows = rows & self._covered(rule)
        while all(self._tally(rows)):
            gain, above, threshold = self.samples.scan(best_conditions, rows.astype(float), self.labels).T
            j = int(gain.argmax())
            condition = Condition(j, bool(above[j]), float(threshold[j]))
            rows = rows & condition.holds(self.samples.columns)
            if not gain[j] or self._tally(rows).positives < LEAST_COVERED:
                break
            rule = (*rule, condition)
        return rule

    def _pruned(self, rule: Rule, rows: Mask, by_accuracy: bool) -> Rule:
        """The shortest beginning of the rule that does best on these rows, by precision or by accuracy."""
        if not rule:
            return rule
        worth: list[float] = []
        for condition in rule:
            rows = rows & condition.holds(self.samples.columns)
            hits, false_alarms = self._tally(rows)
            if by_accuracy:
                worth.append(hits - false_alarms)
            else:
                worth.append((hits + 1) / (hits + false_alarms + 2))
        return rule[: worth.index(max(worth)) + 1]

    def _reduced(self, rules: list[Rule]) -> list[Rule]:
        """From the last rule to the first, drop each that lengthens the description."""
        times = sum((self._covered(rule) for rule in rules), np.zeros(len(self.rows), np.int32))
        bits = self._exception_bits(times > 0)
        kept = []
        for rule in reversed(rules):
            fewer = times - self._covered(rule)
            without = self._exception_bits(fewer > 0)
            if without <= bits + self._rule_bits(rule):
                times = fewer
                bits = without
            else:
                kept.append(rule)
        return kept[::-1]

    def _bits(self, rules: list[Rule]) -> float:
        return sum(map(self._rule_bits, rules)) + self._exception_bits(self.rows & ~self._uncovered(rules))

    def _rule_bits(self, rule: Rule) -> float:
        """The bits needed to name the rule's length and its conditions; halved, since conditions are
        redundant.
        """
        k = len(rule)
        length = math.log2(k) + 2 * math.log2(math.log2(k)) if k > 1 else 0
        return (length + _subset_bits(self.conditions, k, k)) / 2

    def _exception_bits(self, covered: Mask) -> float:
        """The bits needed to name the rows that the rules get wrong.

        The larger side is coded by its expected errors.
        """
        hits, false_alarms = self._tally(covered)
        misses, rejections = self._tally(self.rows & ~covered)
        inside = hits + false_alarms
        outside = misses + rejections
        errors = false_alarms + misses
        expected_alarms: float = false_alarms
        expected_misses: float = misses
        if inside > outside:
            expected_alarms = self.prior * errors
        else:
            expected_misses = (1 - self.prior) * errors
        return _subset_bits(inside, false_alarms, expected_alarms) + _subset_bits(
            outside, misses, expected_misses
        )

    def _split(self, rows: Mask, turn: int, place: int) -> tuple[Mask, Mask]:
        """Two thirds of each side to grow a rule on, and a third to prune it."""
        shuffled = np.random.default_rng((*self.seed, turn, place)).permutation(np.flatnonzero(rows))
        pruning = np.zeros(len(rows), bool)
        positives_first = shuffled[np.argsort(~self.positive[shuffled], kind="stable")]
        pruning[positives_first[2::3]] = True
        return rows & ~pruning, pruning

    def _covered(self, rule: Rule) -> Mask:
        if rule not in self._covers:
            self._covers[rule] = self.rows & _meets(rule, self.samples.columns)
        return self._covers[rule]

    def _uncovered(self, rules: list[Rule]) -> Mask:
        left = self.rows.copy()
        for rule in rules:
            left &= ~self._covered(rule)
        return left

    def _tally(self, rows: Mask) -> _Tally:
        positives = int(np.count_nonzero(rows & self.positive))
        return _Tally(positives, int(np.count_nonzero(rows)) - positives)


def _subset_bits(size: int, chosen: int, expected: float) -> float:
    """The bits needed to name `chosen` of `size` things, to someone who expects that many."""
    share = min(max(expected / max(size, 1), 1e-12), 1 - 1e-12)
    return -chosen * math.log2(share) - (size - chosen) * math.log2(1 - share)
