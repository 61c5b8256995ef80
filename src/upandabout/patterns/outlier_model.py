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


class OutlierModel:
    """The paper's prediction model. A point counts once for each day on which it occurs."""

    def __init__(self, points: Floats, days: Ints, neighbours: int) -> None:
        first, which = distinct_rows(points)
        counts = np.bincount(which[distinct_rows(np.column_stack([which, days]))[0]])
        commonest = np.argsort(-counts, kind="stable")[:_MOST_FITTED]
        fitted = points[first[commonest]].astype(float)
        self._clusters = x_means(fitted, most=_MOST_CLUSTERS)
        self.clusters = len(self._clusters.centres)
        self._factor = LocalOutlierFactor(self._clustered(fitted)[1], neighbours, counts=counts[commonest])

    def _clustered(self, points: Floats) -> tuple[Ints, Floats]:
        clusters = self._clusters.nearest(points)
        return clusters, np.hstack([points, CATEGORY * np.eye(self.clusters)[clusters]])

    def predict(self, points: Floats) -> tuple[Ints, Floats]:
        """Each one's cluster and score."""
        first, which = distinct_rows(points)
        clusters, clustered = self._clustered(points[first].astype(float))
        return clusters[which], self._factor.predict(clustered)[which]
