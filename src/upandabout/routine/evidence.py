"""The Dempster-Shafer algebra on two hypotheses, normal and abnormal, for numbers or whole arrays."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from upandabout.model.arrays import Floats


class Mass(NamedTuple):
    """A basic belief assignment: three shares that sum to one."""

    normal: Floats
    abnormal: Floats
    unknown: Floats

    @classmethod
    def of(cls, normal: ArrayLike, abnormal: ArrayLike) -> "Mass":
        """Whatever is not committed to either hypothesis is unknown."""
        first, second = np.broadcast_arrays(np.asarray(normal, float), np.asarray(abnormal, float))
        if not ((first >= 0) & (second >= 0) & (first + second <= 1 + 1e-9)).all():
            raise ValueError("masses must be at least 0 and sum to at most 1")
        return cls(first, second, np.maximum(1 - first - second, 0))

    @classmethod
    def from_weights(cls, in_favour: Floats, against: Floats) -> "Mass":
        """Fuses one support for each hypothesis, given as Shafer's weights of evidence, -log(1 - mass)."""
        normal, abnormal = np.expm1(in_favour), np.expm1(against)
        total = normal + abnormal + 1
        return cls(normal / total, abnormal / total, 1 / total)

    @property
    def belief(self) -> Floats:
        """In normal: all the mass that says so."""
        return self.normal

    @property
    def plausibility(self) -> Floats:
        """Of normal: all the mass that does not deny it."""
        return np.minimum(self.normal + self.unknown, 1)


def conflict(first: Mass, second: Mass) -> Floats:
    """K: the mass that two sources put on opposite hypotheses."""
    return first.normal * second.abnormal + first.abnormal * second.normal


def fuse(masses: Mass, axis: int = 0) -> Mass:
    """Dempster's rule along an axis. Sources in total conflict, where it is undefined, give all unknown.

    The rule multiplies commonalities; summing their logarithms keeps thousands of sources from underflowing.
    """
    commonalities = (masses.normal + masses.unknown, masses.abnormal + masses.unknown, masses.unknown)
    with np.errstate(divide="ignore"):
        logs = np.array([np.log(commonality).sum(axis=axis) for commonality in commonalities])
    largest = logs.max(axis=0)
    defined = np.isfinite(largest)
    normal, abnormal, unknown = np.where(defined, np.exp(logs - np.where(defined, largest, 0)), 1)
    total = normal + abnormal - unknown
    return Mass((normal - unknown) / total, (abnormal - unknown) / total, unknown / total)


def combine(*sources: Mass) -> Mass:
    """Dempster's rule over separate sources."""
    return fuse(Mass(*(np.array(np.broadcast_arrays(*part)) for part in zip(*sources, strict=True))))
