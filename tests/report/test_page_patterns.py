"""The day's activities, the habits and the outlier plots, in real Chromium."""

import dataclasses
import datetime as dt
import re
import subprocess
import sys

import pytest
from playwright.sync_api import expect
from report.assessments import HOSTILE, PHONE, assessment, at, metered
from test_command import IN_LONDON, ROWS

from upandabout.model.findings import Gap, Use
from upandabout.report.activity_habits import how_often

ODD_DAY, CLOCKS_FORWARD = dt.date(2024, 4, 5), dt.date(2024, 3, 31)


def with_use(built, channel, start, minutes):
    uses = (*built.uses, Use(channel, start, start + 60 * minutes, True, True))
    return dataclasses.replace(built, uses=tuple(sorted(uses, key=lambda use: use.start)))


def cooking_at_night():
    return with_use(assessment(60), "microwave", at(2.4, ODD_DAY), 15)


def hours_marked(page, activity, mark):
    """The hours in whose middle the activity's lane has the mark, read from the drawing."""
    return page.get_by_role("img", name=f"{activity} on the chosen day").evaluate(
        """(lane, mark) => {
            lane.scrollIntoView({block: "center"});
            const {left, width, top, height} = lane.getBoundingClientRect();
            const marked = (x) => document.elementsFromPoint(x, top + height / 2).some(e => e.matches(mark));
            const middle = (hour) => left + width * (hour + 0.5) / 24;
            return [...Array(24).keys()].filter(hour => [-1, 0, 1].some(by => marked(middle(hour) + 2 * by)));
        }""",
        mark,
    )


def test_two_activities_at_once_both_show_even_as_the_clocks_change(show):
    built = with_use(assessment(), "television", at(22, CLOCKS_FORWARD), 240)
    page = show(with_use(built, "microwave", at(23, CLOCKS_FORWARD), 50))
    page.get_by_label("Sunday 31 March").tap()
    assert hours_marked(page, "Watching television", ".going")[-2:] == [22, 23]
    assert hours_marked(page, "Making a meal", ".going")[-1] == 23
    page.get_by_role("button", name="Day after").tap()
    assert hours_marked(page, "Watching television", ".going")[:2] == [0, 1]


def test_time_out_of_sight_is_hatched_in_its_own_lane_and_is_not_missing(show):
    built = assessment()
    lost = Gap("kettle", at(4, ODD_DAY), at(13, ODD_DAY), "no readings")
    uses = tuple(
        use for use in built.uses if use.channel != "kettle" or not lost.start < use.start < lost.end
    )
    page = show(dataclasses.replace(built, uses=uses, gaps=(*built.gaps, lost)))
    assert hours_marked(page, "Making a hot drink", ".blank") == list(range(9, 24))
    page.get_by_label("Friday 5 April").tap()
    assert hours_marked(page, "Making a hot drink", ".unseen") == list(range(4, 13))
    assert hours_marked(page, "Watching television", ".unseen") == []
    expect(page.locator("#chosen-findings")).not_to_contain_text("hot drink")
    page.get_by_label("Tuesday 2 April 2024: no data").tap()
    assert hours_marked(page, "Watching television", ".unseen") == list(range(24))


def test_a_missing_activity_is_marked_over_its_slot_with_its_reason(show):
    page = show(assessment())
    page.get_by_label("Sunday 7 April 2024: unusual").tap()
    assert hours_marked(page, "Making a hot drink", ".missing") == list(range(5, 12))
    expect(page.locator("#chosen-findings")).to_contain_text(re.compile("No sign of .* in the morning"))
    expect(page.locator("#chosen-words .findings")).to_have_count(0)
    page.get_by_role("button", name="Day before").tap()
    assert hours_marked(page, "Making a hot drink", ".missing") == []
    expect(page.locator("#chosen-findings")).not_to_contain_text("in the morning")


def test_an_odd_episode_stands_above_the_threshold_and_leads_to_its_day(show):
    page = show(cooking_at_night())
    expect(page.locator("#outliers")).to_contain_text("These are not alerts")
    night = page.locator(".outlier-plots > div").filter(has_text="20:00 to 05:00")
    disc, line, plot = (
        part.bounding_box()
        for part in (
            night.locator(".disc").filter(has_text="Microwave at 02:24").locator("circle"),
            night.locator(".threshold"),
            night.locator(".plot"),
        )
    )
    assert disc["y"] + disc["height"] < line["y"]
    assert 60 * (disc["x"] + disc["width"] / 2 - plot["x"]) / plot["width"] == pytest.approx(53.5, abs=0.5)
    assert night.locator(".unseen").get_attribute("d")

    listed = night.locator("li").filter(has_text="Microwave at 02:24")
    expect(listed).to_contain_text(re.compile(r"02:24 to 02:39\..* Score [\d.]+, cluster \d, id \d+"))
    listed.get_by_role("link", name="5 Apr 2024").tap()
    expect(page.locator("#chosen-words h3")).to_have_text("Friday 5 April 2024")
    expect(page.locator("#chosen-words h3")).to_be_in_viewport()
    expect(page.locator("#chosen-findings")).to_contain_text("Microwave at 02:24")
    assert hours_marked(page, "Making a meal", ".odd") == [2]


def test_without_scripts_the_last_day_is_drawn_and_an_episode_leads_to_its_words(show):
    page = show(cooking_at_night(), scripts=False)
    expect(page.locator("#day-of-activities")).to_be_visible()
    day = page.locator("#outliers").get_by_role("link", name="5 Apr 2024").get_attribute("href")
    expect(page.locator(day)).to_contain_text(re.compile("Friday 5 April.*Microwave at 02:24", re.DOTALL))


def test_habits_are_told_by_slot(show):
    slots = show(assessment()).locator("#habits .slots > div")
    expect(slots.first).to_contain_text(re.compile(r"Morning.*Making breakfast\s+on .*morning", re.DOTALL))


@pytest.mark.parametrize(
    ("support", "words"),
    [
        (1, "every night seen"),
        (0.96, "nearly every night"),
        (0.94, "9 nights in 10"),
        (0.5, "5 nights in 10"),
    ],
)
def test_support_in_words(support, words):
    assert how_often(support, "night") == f"on {words}"


def test_a_half_hourly_meter_gets_a_sentence_and_no_empty_chart(show):
    page = show(metered(interval_s=1800))
    expect(page.locator("#patterns p")).to_have_text([re.compile("No appliance was recognised")])
    expect(page.locator("#day-of-activities, #patterns svg")).to_have_count(0)
    page.get_by_role("button", name="Day before").tap()
    expect(page.locator("#chosen-words h3")).to_have_text("Tuesday 9 April 2024")


def test_too_few_days_are_said_once_for_all_slots(show):
    page = show(assessment(5))
    expect(page.locator("#day-of-activities")).to_be_visible()
    expect(page.locator("#outliers")).to_have_count(0)
    expect(page.locator("#patterns p").filter(has_text="odd or missing")).to_have_text(
        [re.compile("The same goes for afternoons, evenings and nights")]
    )


def test_markup_in_an_activitys_name_stays_text(show):
    built = assessment()
    settings = dataclasses.replace(built.settings, activities={"kettle": HOSTILE})
    page = show(dataclasses.replace(built, settings=settings))
    page.get_by_label("Sunday 7 April 2024: unusual").tap()
    for part in (".activity-lanes", "#chosen-findings", "#habits", "#outliers"):
        expect(page.locator(part)).to_contain_text("<img src=x")
    assert page.locator("img").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def test_only_the_report_pays_for_the_analysis(tmp_path):
    (tmp_path / "mum.csv").write_text(ROWS)
    command = [sys.executable, "-X", "importtime", "-m", "upandabout", "assess", "mum.csv", *IN_LONDON]
    done = subprocess.run([*command, "--summary", "care.html"], cwd=tmp_path, capture_output=True, text=True)
    assert "upandabout.report.summary" in done.stderr
    assert not re.search(r"upandabout\.patterns\.analysis|sklearn", done.stderr)
