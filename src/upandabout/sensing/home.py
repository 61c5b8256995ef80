"""All of a home's channels over one stretch."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from upandabout.model.arrays import Times, no_times
from upandabout.model.findings import Channel, Gap, GapCause, gaps_of
from upandabout.model.readings import Readings, Series, is_mains
from upandabout.model.spans import FOREVER, Spans
from upandabout.model.stretch import Stretch
from upandabout.sensing import corroboration
from upandabout.sensing.channel import kind_of, least_use, sense_power, sense_switch_ons
from upandabout.sensing.coverage import Trace, trace_channel
from upandabout.sensing.frozen import find_frozen, without_stuck_readings
from upandabout.sensing.heat import Heated, find_heat
from upandabout.sensing.mains.meter import MeterMemory, Plug, sense_meter, view_meter
from upandabout.sensing.rhythm import Rhythm, learn_rhythm, swings_in_power, swings_in_switch_ons
from upandabout.sensing.sensed import ChannelMemory, Sensed

_RECOGNISED = "recognised in the whole-house meter"


@dataclass(frozen=True)
class SensingMemory:
    channels: dict[str, ChannelMemory] = field(default_factory=dict)
    signs: dict[str, Times] = field(default_factory=dict)
    """The last weeks', doubted or not."""
    frozen_since: dict[str, int] = field(default_factory=dict)
    meters: dict[str, MeterMemory] = field(default_factory=dict)


class SensedHome(NamedTuple):
    memory: SensingMemory
    channels: dict[str, Sensed]
    gaps: list[Gap]
    heated: dict[str, Heated]

    @property
    def switch_ons(self) -> dict[str, Times]:
        """By channel or recognised appliance, whether or not a sign of life."""
        starts = {name: channel.use_starts for name, channel in self.channels.items()}
        for channel in self.channels.values():
            for name, appliance in channel.appliances.items():
                starts[name] = np.append(starts.get(name, no_times()), appliance.use_starts)
        return starts

    @property
    def described(self) -> tuple[Channel, ...]:
        """The channels, then the recognised appliances that have no plug of their own."""
        recognised = {
            name: Channel(name, "hand-operated", _RECOGNISED, None, None, appliance.known_since, meter)
            for meter, channel in self.channels.items()
            for name, appliance in channel.appliances.items()
            if name not in self.channels
        }
        return *(channel.channel for channel in self.channels.values()), *recognised.values()


def _with_newcomers(known: dict[str, ChannelMemory], readings: Readings) -> dict[str, ChannelMemory]:
    found = {
        name: ChannelMemory(int(series.times[0]) + series.interval_s, series.interval_s)
        for name, series in readings.power.items()
        if len(series.times)
    }
    found |= {
        name: ChannelMemory(int(times[0]), None) for name, times in readings.switch_ons.items() if len(times)
    }
    return dict(sorted((found | known).items()))


def _learn_rhythms(
    memories: dict[str, ChannelMemory], traces: dict[str, Trace], lists: dict[str, Times], stretch: Stretch
) -> dict[str, Rhythm]:
    swings = {
        name: swings_in_power(trace, least_use(name, stretch), stretch) for name, trace in traces.items()
    }
    swings |= {name: swings_in_switch_ons(times, stretch) for name, times in lists.items()}
    feed_moved = np.zeros(len(stretch.days), bool)
    for hours in swings.values():
        feed_moved |= hours.any(axis=1)
    rhythms = {}
    for name, memory in memories.items():
        unborn = Spans.of(-FOREVER, memory.first_seen)
        changes, blind = (
            (traces[name].times, traces[name].blind) if name in traces else (lists[name], Spans())
        )
        moved = np.asarray(swings[name].any(axis=1)) if is_mains(name, stretch.settings) else feed_moved
        rhythms[name] = learn_rhythm(memory.rhythm, swings[name], changes, blind | unborn, moved, stretch)
    return rhythms


def _plugs(traces: dict[str, Trace], channels: dict[str, Sensed], signs: dict[str, Times]) -> dict[str, Plug]:
    return {
        name: Plug(trace, channels[name].memory.interval_s or 0, ~channels[name].blind, signs[name])
        for name, trace in traces.items()
        if channels[name].channel.role not in ("mains", "ignored")
    }


def sense_home(before: SensingMemory, readings: Readings, stretch: Stretch) -> SensedHome:
    memories = _with_newcomers(before.channels, readings)
    traces, lists, meters, views = {}, {}, dict(before.meters), {}
    for name, memory in memories.items():
        if memory.interval_s is None:
            lists[name] = readings.switch_ons.get(name, no_times())
            continue
        series = readings.power.get(name) or Series(no_times(), np.zeros(0, np.float32), memory.interval_s)
        traces[name] = trace_channel(
            name, series, memory.last_reading, is_mains(name, stretch.settings), stretch
        )
        if is_mains(name, stretch.settings):
            views[name] = view_meter(meters.setdefault(name, MeterMemory()), series, traces[name], stretch)
        elif kind_of(name, stretch) == "brief":
            traces[name] = without_stuck_readings(name, traces[name], stretch.until)

    rhythms = _learn_rhythms(memories, traces, lists, stretch)
    masked = {name: view.sun.masked - traces[name].blind for name, view in views.items()}
    dead = {name: view.sun.dead - traces[name].blind for name, view in views.items()}
    means = [name for name in traces if memories[name].interval_s]
    frozen = {
        name: spans.within(memories[name].first_seen, FOREVER)
        for name, spans in find_frozen(traces, rhythms, masked, means, stretch).items()
    }
    channels = {
        name: sense_power(
            name, memory, traces[name], rhythms[name], frozen[name] | dead.get(name, Spans()), stretch
        )
        if name in traces
        else sense_switch_ons(name, memory, lists[name], rhythms[name], stretch)
        for name, memory in memories.items()
    }
    signs = {name: np.append(before.signs.get(name, no_times()), channels[name].signs) for name in channels}
    for name, view in views.items():
        plugs = _plugs(traces, channels, signs)
        meters[name], channels[name] = sense_meter(
            meters[name], view, channels[name], signs[name], plugs, stretch
        )
        signs[name] = np.append(signs[name], channels[name].signs)
    channels = {
        name: sensed.without_signs(corroboration.lone_signs(name, channels, signs))
        for name, sensed in channels.items()
    }

    for name, since in before.frozen_since.items():
        frozen[name] |= Spans.of(since, stretch.start)
    after = SensingMemory(
        {name: sensed.memory for name, sensed in channels.items()},
        {name: times[times >= stretch.until - corroboration.LOOKS_BACK] for name, times in signs.items()},
        {name: int(spans.starts[-1]) for name, spans in frozen.items() if spans.contains(stretch.until - 1)},
        dict(sorted(meters.items())),
    )
    gaps = [gap for trace in traces.values() for gap in trace.gaps]
    causes: dict[GapCause, dict[str, Spans]] = {"frozen": frozen, "solar export": masked, "no supply": dead}
    for cause, by_channel in causes.items():
        gaps += [
            gap for name, spans in by_channel.items() for gap in gaps_of(name, spans, cause, stretch.until)
        ]
    heated = {
        name: find_heat(name, trace, views.get(name), channels[name], stretch)
        for name, trace in traces.items()
    }
    return SensedHome(after, channels, gaps, heated)
