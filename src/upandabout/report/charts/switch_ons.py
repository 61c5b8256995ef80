"""Each appliance's switch-ons, the times it could not be seen, and its usual day."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from upandabout.model.arrays import Floats
from upandabout.model.findings import Assessment, Use
from upandabout.report.charts.timeline import Timeline

_LEAST_FULL_HEIGHT_SHARE = 0.25
"""Keeps one stray use in a quiet home from being drawn as a firm habit."""


class Appliance(NamedTuple):
    name: str
    sign_count: int
    signs_path: str
    other_uses_path: str
    unseen_path: str
    usual_path: str
    """Bars by hour, Monday to Sunday along x from 0 to 7, and y up to 100 for the home's busiest hour."""


def appliances(assessment: Assessment, timeline: Timeline) -> list[Appliance]:
    """Every channel that gives or once gave signs of life, those most used lately first."""
    uses: defaultdict[str, list[Use]] = defaultdict(list)
    for use in assessment.uses:
        if use.by_hand:
            uses[use.channel].append(use)
    shares = np.nan_to_num(assessment.usual_day.by_hour)
    heights = 100 * shares / shares.max(initial=_LEAST_FULL_HEIGHT_SHARE)
    by_hour = dict(zip(assessment.usual_day.channels, heights, strict=True))
    found = []
    for channel in assessment.channels:
        name = channel.name
        signs = [use.start for use in uses[name] if use.sign_of_life]
        if not signs and channel.role != "hand-operated":
            continue
        gaps = [(gap.start, gap.end) for gap in assessment.gaps if gap.channel == name]
        found.append(
            Appliance(
                name,
                len(signs),
                timeline.moments_path(signs),
                timeline.moments_path(use.start for use in uses[name] if not use.sign_of_life),
                timeline.spans_path([(None, channel.first_seen), *gaps, (assessment.end, None)]),
                _usual_path(by_hour[name]) if name in by_hour else "",
            )
        )
    return sorted(found, key=lambda appliance: -np.sum(by_hour.get(appliance.name, 0)))


def _usual_path(heights: Floats) -> str:
    bars = enumerate(np.rint(heights).astype(int).ravel().tolist())
    return "".join(f"M{(hour + 0.05) / 24:.4f} 0h.0375v{height}h-.0375z" for hour, height in bars if height)
