"""The local outlier factor (Breunig, Kriegel, Ng and Sander 2000), for rows that may repeat."""

import numpy as np
from numpy.typing import ArrayLike

from upandabout.model.arrays import Floats, Ints
from upandabout.model.errors import InputError
from upandabout.patterns.neighbours import nearest_to
from upandabout.patterns.rows import as_points, distinct_rows

_LEAST_DISTANCE = 1e-10
"""As in scikit-learn, for points that differ by less than its arithmetic can tell."""


class LocalOutlierFactor:
    """A point's neighbours are its own copies and the `neighbours` nearest rows that differ from it.

    So no reach is zero, a point is the less odd the more often it occurs, and without repeats the scores are
    scikit-learn's. A point with more copies than that is taken to be spread over at most `grain`, which in
    an on/off table is one appliance. `counts` says how often each point occurs.
    """

    def __init__(
        self, points: ArrayLike, neighbours: int = 20, *, counts: ArrayLike | None = None, grain: float = 1
    ) -> None:
        table = as_points(points)
        first, which = distinct_rows(table)
        self._points, self._neighbours = table[first], neighbours
        self._copies = np.bincount(which, None if counts is None else np.asarray(counts)).astype(float)
        if self._copies.sum() < 2 or neighbours < 1:
            raise InputError("outliers need at least two points, and at least one neighbour")

        # Each point is its own nearest, and stands there for its other copies.
        distances, nearest = nearest_to(self._points, self._points, min(neighbours + 1, len(first)))
        weights = np.column_stack([self._copies - 1, self._taken(nearest[:, 1:])])
        reach = np.max(distances * (weights > 0), axis=1) if len(first) > 1 else grain
        self._reach = np.where(self._copies > neighbours, np.minimum(reach, grain), reach)
        self._density = self._densities(distances, nearest, weights)
        self._scores = self._factors(self._density, nearest, weights)
        self.scores: Floats = self._scores[which]
        """Of the fitted points. About 1 is ordinary."""

    def predict(self, points: ArrayLike) -> Floats:
        """The scores of new points, among the fitted ones. One that was fitted has the score it had."""
        known = len(self._points)
        table = np.vstack([self._points, as_points(points, self._points.shape[1])])
        first, which = distinct_rows(table)
        scores = self._scores
        if len(first) > known:
            distances, nearest = nearest_to(table[first[known:]], self._points, min(self._neighbours, known))
            weights = self._taken(nearest)
            new = self._factors(self._densities(distances, nearest, weights), nearest, weights)
            scores = np.append(scores, new)
        return np.asarray(scores[which[known:]])

    def _taken(self, nearest: Ints) -> Floats:
        """How many copies of each neighbour it takes to make up the number."""
        so_far = np.minimum(self._copies[nearest].cumsum(axis=1), self._neighbours)
        return np.asarray(np.diff(so_far, prepend=0))

    def _densities(self, distances: Floats, nearest: Ints, weights: Floats) -> Floats:
        reach = np.average(np.maximum(distances, self._reach[nearest]), axis=1, weights=weights)
        return np.asarray(1 / (reach + _LEAST_DISTANCE))

    def _factors(self, densities: Floats, nearest: Ints, weights: Floats) -> Floats:
        return np.asarray(np.average(self._density[nearest], axis=1, weights=weights) / densities)
