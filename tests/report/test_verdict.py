import dataclasses
from typing import get_args

import pytest
from report.assessments import END, REASON, assessment, at, standing

from upandabout.model.findings import Alert, Channel, Gap, Situation
from upandabout.report.verdict import verdict_on
from upandabout.report.wording import time_to_alert

HOUR = 3600


def with_unusual_day(index):
    days = list(assessment().days)
    days[index] = dataclasses.replace(days[index], status="unusual", reasons=(REASON,))
    return dataclasses.replace(assessment(), days=tuple(days))


def test_good_news_is_three_short_sentences():
    verdict = verdict_on(assessment(), END + 60)
    assert (
        f"{verdict.headline} {verdict.signs}" == "Up and about. Kettle at 07:42. Next sign expected by 12:30."
    )
    assert (verdict.tone, verdict.cautions, verdict.action, verdict.out_of_date) == ("good", (), None, None)


@pytest.mark.parametrize("age", [0, 2 * HOUR, 9000 * HOUR])
@pytest.mark.parametrize("situation", [s for s in get_args(Situation) if s != "up_and_about"])
def test_no_other_situation_reads_as_good_news(situation, age):
    verdict = verdict_on(standing(assessment(), situation=situation), END + age)
    assert verdict.tone != "good"
    assert "up and about" not in verdict.headline.lower()
    assert verdict.readings_end == "The readings end at 09:00 on Wednesday 10 April 2024."


@pytest.mark.parametrize("age", [0, 2 * HOUR])
def test_a_silence_says_to_ring_even_when_the_readings_are_hours_old(age):
    verdict = verdict_on(standing(assessment(), situation="no_activity", deadline=None), END + age)
    assert verdict.tone == "alarm"
    assert verdict.action.startswith("Ring them now.")


@pytest.mark.parametrize(
    ("now", "deadline"),
    [(END + HOUR + 1, at(12.5)), (END + 601, END + 600), (END - 5 * HOUR, at(12.5))],
    ids=["over an hour old", "deadline since passed", "dated in the future"],
)
def test_readings_that_are_not_current_tell_nothing_about_now(now, deadline):
    verdict = verdict_on(standing(assessment(), deadline=deadline), now)
    assert verdict.headline == "Was up and about when the readings ended, on 10 April 2024."
    assert verdict.out_of_date.startswith("This tells nothing about now")
    assert verdict.tone == "neutral"


def test_a_sign_on_another_day_is_dated():
    verdict = verdict_on(standing(assessment(), situation="waiting", last_sign_at=at(-2)), END)
    assert verdict.signs.startswith("Last sign of life: kettle at 22:00 on Tuesday 9 April, 11 hours ago.")


def test_a_home_where_nobody_was_ever_seen():
    unseen = standing(assessment(), situation="waiting", last_sign_at=None, last_sign_channel=None)
    assert verdict_on(unseen, END).signs.startswith("No sign of life has been seen.")


@pytest.mark.parametrize(
    ("index", "opening"), [(-1, "Today is unusual so far."), (-2, "Tuesday 9 April was unusual.")]
)
def test_a_recent_unusual_day_tempers_good_news(index, opening):
    verdict = verdict_on(with_unusual_day(index), END)
    assert (verdict.tone, verdict.cautions) == ("caution", (f"{opening} {REASON}",))


def test_an_older_unusual_day_does_not():
    assert verdict_on(with_unusual_day(-3), END).tone == "good"


@pytest.mark.parametrize(
    "changes",
    [
        {"gaps": (Gap("toaster", at(2), None, "no readings"),)},
        {"alerts": (Alert("cannot_see", at(5), None, "No readings.", "toaster"),)},
    ],
)
def test_an_unseen_plug_is_mentioned(changes):
    verdict = verdict_on(assessment(**changes), END)
    assert (verdict.tone, verdict.cautions) == ("caution", ("The toaster cannot be seen.",))


def test_an_unseen_fridge_is_no_cause_for_worry():
    fridge = Channel("fridge", "automatic", "by its name", 0, 90, at(0))
    built = assessment(channels=(fridge,), gaps=(Gap("fridge", at(2), None, "no readings"),))
    assert verdict_on(built, END).tone == "good"


def test_learning_is_mentioned():
    (caution,) = verdict_on(standing(assessment(), learning_days_left=3), END).cautions
    assert caution.startswith("Still learning this home's routine, with 3 days to go.")


def test_the_worst_time_to_alert_is_rounded_up():
    assert "about 7 hours, and at worst 16 hours" in time_to_alert(assessment().standing)
