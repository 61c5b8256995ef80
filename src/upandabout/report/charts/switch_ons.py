"""Each appliance's switch-ons, the times it could not be seen, and its usual day."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from upandabout.model.arrays import Floats
from upandabout.model.findings import Assessment, Use
from upandabout.report.charts.timeline import Timeline


class Appliance(NamedTuple):
    name: str
    sign_count: int
    signs_path: str
    other_uses_path: str
    unseen_path: str
    usual_path: str
    """Bars by hour, Monday to Sunday along x from 0 to 7, and y from 0 to 100 percent."""


def appliances(assessment: Assessment, timeline: Timeline) -> list[Appliance]:
    """Every channel that gives or once gave signs of life, the busiest first."""
    uses: defaultdict[str, list[Use]] = defaultdict(list)
    for use in assessment.uses:
        if use.by_hand:
            uses[use.channel].append(use)
    by_hour = dict(zip(assessment.usual_day.channels, assessment.usual_day.by_hour, strict=True))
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
    return sorted(found, key=lambda appliance: -appliance.sign_count)


def _usual_path(by_hour: Floats) -> str:
    percents = np.rint(100 * np.nan_to_num(by_hour)).astype(int).ravel().tolist()
    return "".join(
        f"M{(hour + 0.05) / 24:.4f} 0h.0375v{percent}h-.0375z"
        for hour, percent in enumerate(percents)
        if percent
    )
