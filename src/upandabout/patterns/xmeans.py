"""X-means (Pelleg and Moore 2000): k-means that chooses the number of clusters by BIC.

Clusters are split until there are too many, then merged back, and the best-scoring set on the way is kept.
The k-means is not scikit-learn's, whose sums depend on the number of threads and which is slow to call often.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from upandabout.model.arrays import Floats, Ints
from upandabout.model.errors import InputError
from upandabout.patterns.rows import VAST, as_points

_GRID_BITS = 22
"""Rows and centres lie on a grid of whole numbers, so sums over up to 256 columns are exact in any order."""
_FEW_ROWS = 20
"""Among so few distinct rows, repeats are the clusters. Among more, they would pass off noise as clusters."""
_MOST_STEPS = 10


class Clusters(NamedTuple):
    centres: Floats
    """[cluster, feature]"""
    labels: Ints
    """By point. Clusters are numbered from 0 by falling size."""

    def nearest(self, points: ArrayLike) -> Ints:
        """The cluster of each point, without refitting."""
        table = as_points(points, self.centres.shape[1])
        return np.asarray(np.argmin([_squared_lengths(table - centre) for centre in self.centres], axis=0))


class _Fit(NamedTuple):
    centres: Floats
    labels: Ints
    sizes: Floats
    scatters: Floats
    """By cluster, the sum of squared distances from its centre."""


class _Bic(NamedTuple):
    """For round Gaussians, each with its own share of the points, centre and variance. Higher is better."""

    width: int
    total: float
    """Observations, each of which is `repeats` points."""
    repeats: float
    least_variance: float

    def by_cluster(self, sizes: Floats, scatters: Floats, whole: _Fit) -> Floats:
        sizes, scatters = sizes / self.repeats, scatters / self.repeats
        spare = max(self.total - len(whole.sizes), 1)
        # A cluster spends a point on its centre and is lent an average one, so a lone point has a variance.
        variances = (scatters + whole.scatters.sum() / self.repeats / spare) / (sizes * self.width)
        variances = np.maximum(variances, self.least_variance)
        peaks = np.log(sizes / self.total) - self.width / 2 * np.log(2 * np.pi * variances)
        # Plain BIC splits a handful of points too readily; the last factor soon falls to one.
        penalty = (self.width + 2) / 2 * np.log(self.total) * self.total / spare
        return np.asarray(sizes * peaks - scatters / (2 * variances) - penalty)

    def of(self, fit: _Fit) -> float:
        # The shares add up to one, so the last is not a parameter.
        return float(self.by_cluster(fit.sizes, fit.scatters, fit).sum() + np.log(self.total) / 2)


def _squared_lengths(rows: Floats) -> Floats:
    return np.asarray(np.einsum("ij,ij->i", rows, rows))


def _k_means(rows: Floats, counts: Floats, centres: Floats) -> _Fit:
    """Drops any centre that is left without rows."""
    labels, moved = np.full(len(rows), -1), centres
    for _ in range(_MOST_STEPS):
        before, labels = labels, (_squared_lengths(moved) - rows @ (2 * moved.T)).argmin(axis=1)
        if (labels == before).all():
            break
        used = np.bincount(labels) > 0
        labels = (used.cumsum() - 1)[labels]
        members = (labels == np.arange(used.sum())[:, None]) * counts
        sizes = members.sum(axis=1)
        moved = np.rint(members @ rows / sizes[:, None])
    scatters = (members * _squared_lengths(rows - moved[labels])).sum(axis=1)
    return _Fit(moved, labels, sizes, scatters)


def _split(rows: Floats, counts: Floats, fit: _Fit, bic: _Bic, room: int, rng: np.random.Generator) -> Floats:
    """The centres after the splits that BIC favours; failing any, after the better half of the splits."""
    families, gains = [], -bic.by_cluster(fit.sizes, fit.scatters, fit)
    for cluster, centre in enumerate(fit.centres):
        own, own_counts = rows[fit.labels == cluster], counts[fit.labels == cluster]
        remoteness = np.cumsum(own_counts * _squared_lengths(own - centre))
        far = own[remoteness.searchsorted(rng.random() * remoteness[-1])]
        children = _k_means(own, own_counts, np.array([centre, far]))
        families.append(children.centres)
        parted = len(children.centres) == 2
        gains[cluster] += bic.by_cluster(children.sizes, children.scatters, fit).sum() if parted else -np.inf
    chosen = np.argsort(-gains, kind="stable")[: min((gains > 0).sum() or (len(gains) + 1) // 2, room)]
    return np.vstack([np.delete(fit.centres, chosen, axis=0), *(families[cluster] for cluster in chosen)])


def _merged(fit: _Fit, bic: _Bic) -> Floats:
    """The centres after the merger that BIC likes best."""
    pairs = np.array(np.triu_indices(len(fit.centres), 1))
    centres, sizes, scatters = fit.centres[pairs], fit.sizes[pairs], fit.scatters[pairs]
    between = _squared_lengths(centres[0] - centres[1]) / (1 / sizes).sum(axis=0)
    together = bic.by_cluster(sizes.sum(axis=0), scatters.sum(axis=0) + between, fit)
    best = (together - bic.by_cluster(sizes, scatters, fit).sum(axis=0)).argmax()
    centre = np.rint(np.average(centres[:, best], axis=0, weights=sizes[:, best]))
    return np.vstack([np.delete(fit.centres, pairs[:, best], axis=0), centre])


def _best_fit(rows: Floats, counts: Floats, bic: _Bic, most: int, rng: np.random.Generator) -> _Fit:
    # On a grid or a ring no early split pays, and some cut through a cluster: so go too far, and come back.
    too_many, fits = most + most // 2 + 2, [_k_means(rows, counts, rows[:1])]
    for _ in range(too_many):
        if room := min(too_many, len(rows)) - len(fits[-1].centres):
            fits.append(_k_means(rows, counts, _split(rows, counts, fits[-1], bic, room, rng)))
    while len(fits[-1].centres) > 2:
        fits.append(_k_means(rows, counts, _merged(fits[-1], bic)))
    return max((fit for fit in fits if len(fit.centres) <= most), key=bic.of)


def _by_falling_size(clusters: Clusters, table: Floats) -> Clusters:
    while True:  # Renumbering hands a point midway between two centres to the other, which changes the sizes.
        labels = clusters.nearest(table)
        sizes = np.bincount(labels, minlength=len(clusters.centres))
        if sizes.all() and (np.diff(sizes) <= 0).all():
            return Clusters(clusters.centres, labels)
        order = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
        clusters = Clusters(clusters.centres[order], labels)


def x_means(points: ArrayLike, *, most: int = 20, seed: int = 0) -> Clusters:
    """Groups the rows of a table into as many clusters as BIC favours, from one to `most`."""
    table = as_points(points)
    for name, value, least in ("most", most, 1), ("seed", seed, 0):
        if not isinstance(value, int | np.integer) or value < least:
            raise InputError(f"{name} is {value!r}; give a whole number of {least} or more")
    shift = _GRID_BITS - np.frexp(max(np.ptp(table, axis=0).max(), 1 / VAST))[1]
    grid = np.ascontiguousarray(np.rint((table - table.min(axis=0)) * 2.0**shift))
    as_bytes = grid.view(f"V{grid[0].nbytes}").ravel()
    _, first, which, counts = np.unique(as_bytes, return_index=True, return_inverse=True, return_counts=True)
    # The least variance at which a single step in one column, such as a flipped bit, never pays for a split.
    gaps = np.diff(np.sort(table[first], axis=0), axis=0)
    step = np.clip(gaps[gaps > 0].min(initial=1) * 2.0**shift, 1, 2**_GRID_BITS)
    repeats = float(np.median(counts)) if len(counts) > _FEW_ROWS else 1
    bic = _Bic(table.shape[1], len(table) / repeats, repeats, step**2 / (8 * np.log(2)))
    most = min(int(most), max(int(bic.total / 2), 1))
    fit = _best_fit(grid[first], counts.astype(float), bic, most, np.random.default_rng(seed))
    labels = fit.labels[which]
    centres = np.array([table[labels == cluster].mean(axis=0) for cluster in range(len(fit.centres))])
    return _by_falling_size(Clusters(centres, labels), table)
