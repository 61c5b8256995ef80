"""What is said of a home that is watched through its meter."""

import dataclasses
import io
import re

import numpy as np
import polars as pl
import pytest
import simulated
from report.assessments import END, LONDON, at, metered, standing, with_meter
from rich.console import Console

from upandabout.model.findings import Gap, Signs, Use
from upandabout.report.channel_summaries import channel_summaries
from upandabout.report.charts.timeline import Timeline
from upandabout.report.day_summaries import day_summaries
from upandabout.report.page import render_page
from upandabout.report.sightings import sightings
from upandabout.report.terminal import print_assessment, print_uses
from upandabout.report.verdict import verdict_on
from upandabout.sensing.mains.switchings import DELAY

RENAMING = 'under [names] in home.toml, such as "2.1_kw_cycling" = "oven"'


def printed(print_to):
    console = Console(file=io.StringIO(), width=200)
    print_to(console)
    return console.file.getvalue()


def everything_said(built):
    page = re.sub(r"<(style|script).*?</\1>|<[^>]*>", " ", render_page(built, built.end), flags=re.DOTALL)
    terminal = printed(lambda console: print_assessment(built, console, built.end))
    return " ".join(f"{page} {terminal}".split())


def last_seen(confidence, *uses):
    signs = Signs(np.array([at(7.7)]), np.array([confidence], np.float32))
    built = dataclasses.replace(with_meter(metered(1), signs=signs), uses=uses)
    return standing(built, last_sign_at=at(7.7))


def kettle(confidence, start=at(7.7) - DELAY):  # noqa: B008
    return Use("kettle", start, start + 120, True, True, confidence, "mains")


@pytest.mark.parametrize(
    ("built", "words"),
    [
        (last_seen(1), "Seen by the meter at 07:42."),
        (last_seen(0.5), "Seen faintly by the meter at 07:42."),
        (last_seen(1, kettle(0.95)), "Kettle at 07:38, recognised by the meter."),
        (last_seen(1, kettle(0.55)), "Seen by the meter at 07:42."),
        (last_seen(1, kettle(0.95, at(7))), "Seen by the meter at 07:42."),
    ],
)
def test_the_last_sign_names_an_appliance_only_when_it_is_likely(built, words):
    assert verdict_on(built, END).signs.startswith(words)


def test_a_recognised_use_and_its_sign_are_one():
    assert len(sightings(last_seen(1, kettle(0.95)))) == 1


@pytest.mark.parametrize("situation", ["up_and_about", "cannot_see"])
@pytest.mark.parametrize("interval_s", [0, 1800])
def test_a_home_without_plugs_hears_of_none(interval_s, situation):
    said = everything_said(standing(metered(interval_s=interval_s), situation=situation))
    assert "plug" not in re.sub("Not visible in this home. A plug on|That takes plugs", "", said)


def test_a_meter_lost_beside_working_plugs():
    built = dataclasses.replace(metered(plugs=("lamp",)), gaps=(Gap("mains", at(2), None, "no readings"),))
    verdict = verdict_on(built, END)
    assert (verdict.tone, verdict.cautions) == ("caution", ("The meter cannot be seen.",))
    assert "plug" not in verdict.action


def test_the_sun_is_no_fault_to_be_mended():
    built = dataclasses.replace(metered(), gaps=(Gap("mains", at(8), None, "solar export"),))
    verdict = verdict_on(standing(built, situation="cannot_see"), END)
    assert "solar power" in verdict.cautions[0]
    assert verdict.action.startswith("No alert is due yet.")


def test_a_recognised_appliance_has_its_meters_coverage():
    built = dataclasses.replace(metered(1), gaps=(Gap("mains", at(6), None, "solar export"),))
    for summary in channel_summaries(built):
        assert (summary.seen_percent, summary.unseen) == (66, ["hidden by solar power for 3 hours"])


def test_a_day_whose_signs_are_no_longer_kept_is_not_called_still():
    built = with_meter(metered(200, interval_s=1800), signs=Signs())
    first, *_, last = day_summaries(built, Timeline.of(built), sightings(built))
    assert "kept for half a year" in first.signs
    assert last.signs == "No sign of life was seen."


def test_a_described_load_comes_with_how_to_name_it():
    said = everything_said(metered()).replace("&#34;", '"')
    assert said.count(RENAMING) == 2
    assert "2.1 kW load (cycling)" in said
    assert "[names]" not in everything_said(metered(appliances=("kettle", "oven")))


def test_uses_are_listed_with_their_confidence():
    uses = [
        kettle(0.93, at(7)),
        Use("lamp", at(8), at(8.5), True, True),
        Use("2.1_kw_cycling", at(9), at(9.5), True, False, 0.6, "mains"),
    ]
    *rows, _, last = printed(lambda console: print_uses(uses, LONDON.zone, console)).splitlines()
    assert rows == [
        "Wed 2024-04-10 07:00  kettle              2 minutes   93% very likely  sign of life",
        "Wed 2024-04-10 08:00  lamp               30 minutes       by its plug  sign of life",
        "Wed 2024-04-10 09:00  2.1_kw_cycling     30 minutes   60% possible     no sign of life",
    ]
    assert RENAMING in last


def test_half_hourly_readings_say_why_they_have_no_uses():
    meters = metered(1, interval_s=1800).meters
    assert "means of 30 minutes" in printed(lambda console: print_uses([], LONDON.zone, console, meters))


@pytest.mark.parametrize("plugs", [[], ["kettle"]])
def test_the_engines_own_findings_are_drawn(plugs):
    home = simulated.home(30).watts
    frame = home.select("time", *plugs, mains=pl.sum_horizontal(pl.exclude("time")))
    said = everything_said(simulated.assess(frame).assessment)
    assert "What the meter saw" in said
    assert "this day has 23 hours" in said
    assert "the mains" not in said
    assert ("Seen by its plug" in said) == bool(plugs)
