"""One slot's classified patterns are clustered, and then scored."""

import numpy as np

from upandabout.model.arrays import Floats, Ints
from upandabout.patterns.lof import LocalOutlierFactor
from upandabout.patterns.rows import distinct_rows
from upandabout.patterns.xmeans import x_means

CATEGORY = 0.75
"""With a column this high for each category, two are about as far apart as on and off, and sums are exact."""
_MOST_CLUSTERS = 8
_MOST_FITTED = 20_000
"""Finding neighbours takes the square of this. Rarer points are scored as new ones are."""


def _distinct(points: Floats, rows: Ints) -> tuple[Floats, Ints]:
    """Without laying out a point for every row, of which there may be millions."""
    first_rows, which_row = distinct_rows(rows[:, None])
    chosen = points[rows[first_rows]]
    first, which = distinct_rows(chosen)
    return chosen[first].astype(float), which[which_row]


class OutlierModel:
    """The paper's prediction model. A point counts once for each day on which it occurs."""

    def __init__(self, points: Floats, rows: Ints, days: Ints, neighbours: int) -> None:
        """Each of the `rows` of `points` occurred on its one of the `days`."""
        distinct, which = _distinct(points, rows)
        counts = np.bincount(which[distinct_rows(np.column_stack([which, days]))[0]])
        commonest = np.argsort(-counts, kind="stable")[:_MOST_FITTED]
        fitted = distinct[commonest]
        self._clusters = x_means(fitted, most=_MOST_CLUSTERS)
        self.clusters = len(self._clusters.centres)
        self._factor = LocalOutlierFactor(self._clustered(fitted)[1], neighbours, counts=counts[commonest])

    def _clustered(self, points: Floats) -> tuple[Ints, Floats]:
        clusters = self._clusters.nearest(points)
        return clusters, np.hstack([points, CATEGORY * np.eye(self.clusters)[clusters]])

    def predict(self, points: Floats, rows: Ints) -> tuple[Ints, Floats]:
        """The cluster and score of each of those rows."""
        distinct, which = _distinct(points, rows)
        clusters, clustered = self._clustered(distinct)
        return clusters[which], self._factor.predict(clustered)[which]
