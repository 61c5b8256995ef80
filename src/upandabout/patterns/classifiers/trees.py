"""Two decision trees: scikit-learn grows them, and they are pruned here, as it has neither method."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import betaincinv

from upandabout.model.arrays import Flags, Floats, Ints
from upandabout.patterns.classifiers.examples import SEED, Examples

_LEAF = -1
_LEAST_MINUTES_IN_LEAF = 2
_CONFIDENCE = 0.25
_LEAST_ERRORS_SAVED = 0.1
_FOLDS = 3


@dataclass(frozen=True)
class Tree:
    """Arrays by node. The root is node 0, and a node comes before its branches."""

    appliance: Ints
    """The one that a node asks about, or `_LEAF`."""
    if_off: Ints
    if_on: Ints
    minutes: Floats
    """[node, activity], of the examples that pass through it."""

    def leaves_of(self, rows: Flags) -> Ints:
        nodes = np.zeros(len(rows), int)
        while len(moving := np.flatnonzero(self.appliance[nodes] != _LEAF)):
            at = nodes[moving]
            nodes[moving] = np.where(rows[moving, self.appliance[at]], self.if_on[at], self.if_off[at])
        return nodes

    def __call__(self, rows: Flags) -> Floats:
        minutes = self.minutes[self.leaves_of(rows)]
        shares: Floats = minutes / minutes.sum(axis=1, keepdims=True)
        return shares

    def _forks_from_the_bottom(self) -> Ints:
        return np.flatnonzero(self.appliance != _LEAF)[::-1]

    def counting(self, examples: Examples) -> "Tree":
        """The same questions, with these examples' minutes at each node."""
        minutes = np.zeros_like(self.minutes)
        np.add.at(minutes, (self.leaves_of(examples.rows), examples.labels), examples.minutes)
        for node in self._forks_from_the_bottom():
            minutes[node] = minutes[self.if_off[node]] + minutes[self.if_on[node]]
        return replace(self, minutes=minutes)

    def pruned(self, errors_as_leaf: Floats, least_saved: float) -> "Tree":
        """A node becomes a leaf unless its branches, pruned first, save more than `least_saved` errors."""
        errors, appliance = errors_as_leaf.copy(), self.appliance.copy()
        for node in self._forks_from_the_bottom():
            below = errors[self.if_off[node]] + errors[self.if_on[node]]
            if errors[node] - below > least_saved:
                errors[node] = below
            else:
                appliance[node] = _LEAF
        return replace(self, appliance=appliance)


def grow(examples: Examples, activities: int) -> Tree:
    """By information gain, as far as it will go."""
    from sklearn.tree import DecisionTreeClassifier

    # Half a minute less, so that rounding cannot turn away a leaf with just enough.
    least_share = min((_LEAST_MINUTES_IN_LEAF - 0.5) / examples.minutes.sum(), 0.5)
    model = DecisionTreeClassifier(
        criterion="entropy", min_weight_fraction_leaf=least_share, random_state=SEED
    )
    grown = model.fit(examples.rows, examples.labels, examples.minutes).tree_
    appliance = np.where(grown.children_left < 0, _LEAF, grown.feature)
    empty = np.zeros((grown.node_count, activities))
    return Tree(appliance, grown.children_left, grown.children_right, empty).counting(examples)


def pessimistic_errors(minutes: Floats, errors: Floats) -> Floats:
    """At the error rate that would give so few errors, or fewer, only one time in four."""
    rate: Floats = betaincinv(errors + 1, minutes - errors, 1 - _CONFIDENCE)
    return minutes * rate


def fit_j48(examples: Examples) -> Tree:
    """C4.5's pruning, which needs no examples held back: it distrusts a leaf the more, the smaller it is."""
    tree = grow(examples, int(examples.labels.max()) + 1)
    minutes = tree.minutes.sum(axis=1)
    return tree.pruned(pessimistic_errors(minutes, minutes - tree.minutes.max(axis=1)), _LEAST_ERRORS_SAVED)


def fit_reptree(examples: Examples) -> Tree:
    """Reduced-error pruning, on a third of the minutes that is held back and then added to the leaves.

    To hold back whole combinations would hide a common one from the tree altogether.
    """
    held_back = examples.drawn_minutes(int(examples.minutes.sum()) // _FOLDS)
    tree = grow(examples.with_minutes(examples.minutes - held_back), int(examples.labels.max()) + 1)
    checks = tree.counting(examples.with_minutes(held_back)).minutes
    right = checks[np.arange(len(checks)), tree.minutes.argmax(axis=1)]
    return replace(tree.pruned(checks.sum(axis=1) - right, 0), minutes=tree.minutes + checks)
