"""What plugs and meters report of an appliance, and what the engine makes of it."""

import numpy as np
from simulated import ZONE, at

from upandabout.engine import assess_recording
from upandabout.model.readings import Readings, Recording
from upandabout.model.settings import Settings
from upandabout.service.judging.settling import settled
from upandabout.service.reports import merged, reports_from

START = int(at(0).timestamp())
SETTINGS = Settings(ZONE.key)


def moment(clock, day=0):
    return int(at(day, clock).timestamp())


def drawn(*runs, standby=0.0, days=1):
    """The true watts of each second, from runs of (start, seconds, watts)."""
    watts = np.full(days * 86_400, float(standby))
    for start, seconds, level in runs:
        watts[start - START : start - START + seconds] = level
    return watts


def reported(watts, every=300, tick=1, total=41_273, counted_every=1, late=0):
    """Its counter has a last digit of `tick` Wh, is read only every so often, and may run late."""
    offsets = np.arange(0, len(watts), every)
    reports = reports_from(START + offsets, watts[offsets])
    read = (offsets // counted_every * counted_every - late).clip(0)
    reports["counter_wh"] = (total + np.append(0, np.cumsum(watts))[read] / 3600) // tick * tick
    return reports


def without(reports, field):
    reports = reports.copy()
    reports[field] = np.nan
    return reports


def in_separate_messages(reports, counter_after):
    totals = without(reports, "watts")
    totals["at"] += counter_after
    return merged(without(reports, "counter_wh"), totals)


def during(reports, start, end):
    return (reports["at"] >= start) & (reports["at"] < end)


def assessed(settings=SETTINGS, **channels):
    end = max(int(reports["at"][-1]) for reports in channels.values())
    each = {name: settled(name, reports, 0, end + 1, settings) for name, reports in channels.items()}
    readings = Readings({name: own.series for name, own in each.items()})
    off = {name: own.switched_off for name, own in each.items()}
    return assess_recording(Recording("home", readings, end, switched_off=off), settings)


def signs(settings=SETTINGS, **channels):
    """When each use that is a sign of life began."""
    return [use.start for use in assessed(settings, **channels).uses if use.sign_of_life]
