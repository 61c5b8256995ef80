"""Each channel in words: its role, its levels, and how well it could be seen."""

import math
from collections import Counter
from typing import NamedTuple

from upandabout.model.findings import Assessment, Channel
from upandabout.model.phrases import spoken_duration


class ChannelSummary(NamedTuple):
    channel: Channel
    levels: str
    seen_percent: int
    unseen: list[str]
    unseen_at_end: bool


def channel_summaries(assessment: Assessment) -> list[ChannelSummary]:
    """The hand-operated channels come first."""
    channels = sorted(assessment.channels, key=lambda channel: channel.role != "hand-operated")
    return [_summary(channel, assessment) for channel in channels]


def _summary(channel: Channel, assessment: Assessment) -> ChannelSummary:
    gaps = [gap for gap in assessment.gaps if gap.channel == channel.name]
    lost = Counter({"not yet connected": channel.first_seen - assessment.start})
    for gap in gaps:
        lost[gap.cause] += (assessment.end if gap.end is None else gap.end) - max(
            gap.start, channel.first_seen
        )
    lost_share = lost.total() / max(assessment.end - assessment.start, 1)
    levels = {"standby": channel.standby_watts, "running": channel.running_watts}
    return ChannelSummary(
        channel,
        ", ".join(f"{level} {_rough_watts(watts)}" for level, watts in levels.items() if watts is not None),
        # Rounded down, so that 100% is not claimed beside a list of gaps.
        max(0, math.floor(100 * (1 - lost_share) + 0.01)),
        [
            f"{cause} for {spoken_duration(seconds)}"
            for cause, seconds in lost.most_common()
            if seconds >= 600
        ],
        any(gap.end is None for gap in gaps),
    )


def _rough_watts(watts: float) -> str:
    """Two figures, since a learnt level is no more exact than that."""
    return f"{float(f'{watts:.2g}'):,.0f}\N{NO-BREAK SPACE}W"
