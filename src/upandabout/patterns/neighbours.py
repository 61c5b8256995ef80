"""Nearest neighbours, with ties going to the earlier point.

On/off rows tie all the time, and scikit-learn's choice among them depends on the number of threads.
"""

import numpy as np

from upandabout.model.arrays import Floats, Ints

_CELLS_AT_ONCE = 500_000


def nearest_to(queries: Floats, points: Floats, count: int) -> tuple[Floats, Ints]:
    """[query, neighbour]: the distances, rising, and the places in `points`."""
    # From a point of the table, so that whole numbers stay whole and a far-off table loses no digits.
    queries, points = queries - points[0], points - points[0]
    lengths, doubled = np.einsum("ij,ij->i", points, points), -2 * points.T
    distances, places = [], []
    for batch in np.array_split(queries, min(len(queries) * len(points) // _CELLS_AT_ONCE + 1, len(queries))):
        remoteness = batch @ doubled
        remoteness += lengths
        last = np.partition(remoteness, count - 1, axis=1)[:, count - 1, None]
        within = np.flatnonzero(remoteness <= last)
        rows, columns = np.divmod(within, len(points))
        order = np.lexsort([remoteness.ravel()[within], rows])
        places.append(columns[order][rows.searchsorted(np.arange(len(batch)))[:, None] + np.arange(count)])
        offsets = points[places[-1]] - batch[:, None]
        distances.append(np.sqrt(np.einsum("ijk,ijk->ij", offsets, offsets)))
    return np.vstack(distances), np.vstack(places)
