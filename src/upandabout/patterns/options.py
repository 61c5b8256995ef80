"""The choices that a run of the chain has."""

import datetime as dt
from dataclasses import dataclass

from upandabout.model.errors import InputError

SUPPORT, THRESHOLD = 0.5, 1.6
"""The paper's."""


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def require_support(support: float) -> None:
    if not (_is_number(support) and 0 < support <= 1):
        raise InputError(f"the support is {support!r}; give a share above 0 and up to 1, such as 0.5")


@dataclass(frozen=True)
class Options:
    as_published: bool = False
    support: float | None = None
    """None is the paper's, and may give way to shorter patterns where there would be too many."""
    threshold: float = THRESHOLD
    train_until: dt.date | None = None
    """The first day that is scored without being fitted."""

    def __post_init__(self) -> None:
        if self.support is not None:
            require_support(self.support)
        if not (_is_number(self.threshold) and 1 < self.threshold <= 100):
            raise InputError(f"the threshold is {self.threshold!r}; give a score above 1, such as 1.6")
