"""What a comparison of the classifiers gives."""

from dataclasses import dataclass, field
from typing import NamedTuple


class Scores(NamedTuple):
    """All but accuracy and kappa set each activity against the rest, and average by its share of the test."""

    accuracy: float
    precision: float
    recall: float
    f_measure: float
    false_positive_rate: float
    kappa: float
    roc_area: float
    prc_area: float


@dataclass(frozen=True)
class Comparison:
    later: dict[str, Scores] = field(default_factory=dict)
    """By classifier, on the later days, with every minute counted. Empty if the test could not be made."""
    unseen: dict[str, Scores] = field(default_factory=dict)
    """On the later days' combinations that the training days never had, each counted once."""
    training_minutes: int = 0
    later_minutes: int = 0
    training_combinations: int = 0
    unseen_combinations: int = 0
    activities: int = 0
    """In the training and the later days together."""
    cannot: tuple[str, ...] = ()
    """Sentences on what could not be done, and why."""
