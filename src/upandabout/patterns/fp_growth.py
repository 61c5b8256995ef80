"""FP-growth (Han, Pei and Yin 2000) on distinct rows, updated as rows arrive.

A set of items is a number, with a bit for each. A node of a tree is the set of items on its path from the
root, so its parent is that less its highest bit. Its weight is a count of rows or, where support is measured
in days, the set of its days.
"""

import math
import operator
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache, reduce
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from upandabout.model.arrays import Flags, Ints
from upandabout.model.errors import InputError
from upandabout.patterns.options import require_support
from upandabout.patterns.rows import as_numbers, distinct_rows, places_in

MOST_ITEMSETS = 500_000
_LEAST_SEEN_SHARE = 0.25
"""So that a plug which was seen for one evening does not make that evening a habit."""
Weights = dict[int, int]


class TooManyItemsets(InputError):
    pass


def _on_and_seen(rows: ArrayLike, columns: int) -> tuple[Flags, Flags | None]:
    complaint = InputError("the rows are not a table of on and off; give 1 and 0, and NaN for not seen")
    try:
        table = np.asarray(rows)
        table = table if table.dtype.kind in "biuf" else table.astype(float)
    except (TypeError, ValueError):
        raise complaint from None
    if table.ndim != 2 or table.shape[1] != columns:
        raise InputError(f"the rows have the shape {table.shape}; give a table with {columns} columns")
    if table.dtype == bool:
        return table, None
    on, seen = table == 1, ~np.isnan(table)
    if (seen & ~on & (table != 0)).any():
        raise complaint
    return on, seen


class FPGrowth:
    """The frequent itemsets of all the rows that have been added.

    `support` is the least share of the rows, or of the days, in which a set is on together, out of those in
    which all of it could be seen. Adding replaces its tables and alters none, so a shallow copy is safe.
    """

    def __init__(
        self,
        items: Iterable[str],
        support: float,
        *,
        per: Literal["row", "day"] = "row",
        longest: int | None = None,
    ) -> None:
        require_support(support)
        self.items, self.support, self.per, self.longest = tuple(items), support, per, longest
        self._join: Callable[[int, int], int] = operator.or_ if per == "day" else operator.add
        self._size: Callable[[int], int] = int.bit_count if per == "day" else int
        self._order: list[int] = []
        self._days: dict[Any, int] = {}
        self._rows: Weights = {}
        self._unseen: Weights = {}
        self._frequent: Weights = {}
        self._least = 1

    def add(
        self, rows: ArrayLike, *, counts: ArrayLike | None = None, days: ArrayLike | None = None
    ) -> "FPGrowth":
        """`rows` has a column for each item. `counts` says how often each occurs, and `days` on which day."""
        if set(getattr(rows, "columns", ())) >= set(self.items) > set():
            rows = rows[list(self.items)]  # type: ignore[call-overload,index]
        on, seen = _on_and_seen(rows, len(self.items))
        each = np.asarray(days if self.per == "day" else np.ones(len(on), int) if counts is None else counts)
        counted = days is None and each.dtype.kind in "iu" and (each > 0).all()
        if each.shape != (len(on),) or not (counted or self.per == "day"):
            raise InputError('give a whole count for each row or, only with per="day", a day for each row')
        return self.add_flags(on, seen, each)

    def add_flags(self, on: Flags, seen: Flags | None, counts_or_days: Ints) -> "FPGrowth":
        if not len(on):
            return self
        numbers = self._numbered(counts_or_days) if self.per == "day" else counts_or_days
        # Fixed by the first rows, so that a set keeps its number. Any order is right, and this one is quick.
        order = self._order or np.argsort(-on[:: len(on) // 5000 + 1].sum(axis=0), kind="stable").tolist()
        tree = self._weighed(on, numbers, order)
        unseen = self._weighed(np.zeros((len(on), 0), bool) if seen is None else ~seen, numbers, order)
        unseen = self._merged([*self._unseen.items(), *unseen.items()])
        enough = max(self._size(unseen.get(0, 0)), _LEAST_SEEN_SHARE * self._count(unseen.values()))
        least = max(math.ceil(self.support * enough), 1)

        self._frequent = self._updated(tree, least)
        self._order, self._unseen, self._least = order, unseen, least
        self._rows = self._merged(tree.items(), self._rows)
        return self

    def itemsets(self) -> dict[frozenset[str], float]:
        """Each with its support."""
        names = [self.items[place] for place in self._order]
        sometimes_unseen = reduce(operator.or_, self._unseen, 0)
        occasions: dict[int, int] = {}
        found = {}
        for itemset, weight in self._frequent.items():
            if (doubted := itemset & sometimes_unseen) not in occasions:
                occasions[doubted] = self._count(
                    w for unseen, w in self._unseen.items() if not unseen & doubted
                )
            if (support := self._size(weight) / occasions[doubted]) >= self.support:
                found[frozenset([names[place] for place in places_in(itemset)])] = support
        return found

    def _numbered(self, days: Any) -> Ints:
        distinct, which = np.unique(days, return_inverse=True)
        self._days = dict(self._days)
        return np.array([self._days.setdefault(day, len(self._days)) for day in distinct.tolist()])[which]

    def _weighed(self, table: Flags, numbers: Ints, order: Sequence[int]) -> Weights:
        first, which = distinct_rows(table)
        sets = as_numbers(table[first][:, order if table.shape[1] else []])
        if self.per == "row":
            return dict(zip(sets, np.bincount(which, numbers).astype(int).tolist(), strict=True))
        rows, days = np.divmod(np.unique(which * len(self._days) + numbers), len(self._days))
        return self._merged(
            (sets[row], 1 << day) for row, day in zip(rows.tolist(), days.tolist(), strict=True)
        )

    def _merged(self, pairs: Iterable[tuple[int, int]], onto: Weights | None = None) -> Weights:
        merged, join = dict(onto or {}), self._join
        for key, weight in pairs:
            merged[key] = join(merged[key], weight) if key in merged else weight
        return merged

    def _count(self, weights: Iterable[int]) -> int:
        return self._size(reduce(self._join, weights, 0))

    def _updated(self, new_rows: Weights, least: int) -> Weights:
        """Only the new rows are mined. A set that was not frequent is looked for among the old rows only if
        the new ones give it enough to make up the difference (Cheung, Han, Ng and Wong 1996).
        """
        join, size, before = self._join, self._size, self._frequent
        frequent = {itemset: weight for itemset, weight in before.items() if size(weight) >= least}
        needed = least - self._least + 1

        @cache
        def old_rows() -> tuple[NDArray[Any], NDArray[Any]]:
            sets = np.fromiter(self._rows, np.uint64 if len(self.items) <= 64 else object)
            return sets, np.fromiter(self._rows.values(), object)

        def is_frequent(itemset: int, gained: int) -> bool:
            if (weight := before.get(itemset)) is None:
                if size(gained) < needed:
                    return False
                sets, weights = old_rows()
                weight = reduce(join, weights[sets & itemset == itemset], 0) if len(sets) else 0
            if size(weight := join(weight, gained)) < least:
                return False
            frequent[itemset] = weight
            # All that a frequent set holds is frequent too.
            subsets = 0 if self.longest else 2 ** itemset.bit_count() - 1
            if max(len(frequent), subsets) > MOST_ITEMSETS:
                raise TooManyItemsets(
                    f"a support of {self.support:g} gives over {MOST_ITEMSETS:,} patterns; "
                    "give a higher one, or leave out appliances that are nearly always on"
                )
            return True

        self._grow(new_rows, 0, is_frequent)
        return frequent

    def _grow(self, tree: Weights, suffix: int, is_frequent: Callable[[int, int], bool]) -> None:
        join = self._join
        header: dict[int, Weights] = defaultdict(dict)
        for node, weight in tree.items():
            header[node.bit_length()][node] = weight
        bases, kept = [], 0
        while place := max(header, default=0):
            nodes, item = header.pop(place), 1 << place - 1
            if is_frequent(suffix | item, reduce(join, nodes.values())):
                bases.append((item, nodes))
                kept |= item
            for node, weight in nodes.items():
                level = header[(parent := node ^ item).bit_length()]
                level[parent] = join(level[parent], weight) if parent in level else weight
        if suffix.bit_count() + 1 == self.longest:
            return
        for item, nodes in bases:
            if above := kept & item - 1:
                conditional = self._merged((node & above, weight) for node, weight in nodes.items())
                self._grow(conditional, suffix | item, is_frequent)
