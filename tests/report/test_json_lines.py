import dataclasses
import json
import math
import subprocess
import sys

import numpy as np
from report.assessments import LONDON, REASON, assessment, at, hostile, standing, with_mixture, with_trends

from upandabout.model.findings import Use, Window
from upandabout.report.json_lines import assessment_json, use_json


def test_days_and_alerts_follow_the_contract():
    found = json.loads(assessment_json(assessment()))
    unusual = found["days"][-4]
    assert found["home"] == "rose-cottage"
    assert (unusual["date"], unusual["status"], unusual["reasons"]) == ("2024-04-07", "unusual", [REASON])
    assert (unusual["belief"], unusual["plausibility"]) == (0.1, 0.25)
    assert [window["start"] for window in unusual["windows"]] == ["00:00", "06:00", "12:00", "18:00"]
    assert found["alerts"][-1] == {
        "kind": "no_activity",
        "raised_at": "2024-04-07T09:30:00+01:00",
        "cleared_at": "2024-04-07T15:30:00+01:00",
        "message": "Nothing has been switched on since 20:30.",
        "channel": None,
    }


def test_times_carry_the_offset_in_force():
    found = json.loads(assessment_json(assessment()))
    assert (found["start"], found["end"]) == ("2024-03-02T00:00:00+00:00", "2024-04-10T09:00:00+01:00")


def test_numbers_are_rounded_and_always_valid_json():
    built = standing(assessment(1), worst_hours_to_alert=math.inf)
    windows = (Window("00:00", np.float32(1 / 3), 0, 2 / 3),)
    day = dataclasses.replace(built.days[0], belief=math.nan, windows=windows, finished=np.False_)
    found = json.loads(assessment_json(dataclasses.replace(built, days=(day,))))
    assert found["standing"]["worst_hours_to_alert"] is None
    assert found["days"][0]["belief"] is None
    assert found["days"][0]["windows"] == [
        {
            "start": "00:00",
            "normal": 0.333333,
            "abnormal": 0,
            "unknown": 0.666667,
            "classification": "uncertain",
            "appliances": [],
        }
    ]


def test_windows_are_classified_and_traced():
    window = json.loads(assessment_json(assessment()))["days"][-4]["windows"][1]
    assert (window["classification"], window["appliances"]) == ("inactivity", ["kettle"])


def test_changes_and_weekly_trends():
    found = json.loads(assessment_json(with_trends(assessment(100))))
    assert found["changes"][2] == {
        "kind": "variation",
        "measure": "getting_up",
        "since": "2024-03-13",
        "found_at": "2024-03-25T00:00:00+00:00",
        "ended_at": None,
        "accepted": False,
        "usual": 7.5,
        "now": 9.25,
        "message": "Getting up has moved.",
    }
    night = found["trends"][3]
    assert (night["measure"], night["activity"], night["unit"]) == ("night", "rest", "times_a_night")
    assert night["weeks"][-2:] == [
        {"monday": "2024-04-01", "value": 0, "days": 6},
        {"monday": "2024-04-08", "value": None, "days": 2},
    ]


def test_the_mixtures_scores_keep_the_digits_that_part_them_from_their_threshold():
    built = with_mixture(assessment())
    built.mixture.by_day[-1] = 0.99999991
    found = json.loads(assessment_json(built))
    assert [(day["score"], day["week_score"]) for day in found["days"][::39]] == [
        (None, None),
        (0.99999991, 0.95 - 0.02),
    ]
    assert (found["score_threshold"], found["week_score_threshold"]) == (0.6, 0.75)
    assert "score" not in json.loads(assessment_json(assessment()))["days"][-1]


def test_any_name_stays_on_one_printable_line():
    assert assessment_json(dataclasses.replace(hostile(), home="two\nlines")).isprintable()


def test_a_use_still_running_has_no_end():
    assert json.loads(use_json(Use("kettle", at(7.5), None, True, False), LONDON.zone)) == {
        "appliance": "kettle",
        "start": "2024-04-10T07:30:00+01:00",
        "end": None,
        "by_hand": True,
        "sign_of_life": False,
        "confidence": 1.0,
        "meter": None,
        "hourly": False,
    }


def test_nothing_heavy_is_imported():
    code = "import sys, upandabout.report.json_lines, upandabout.report.page_files; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"rich", "jinja2", "polars"} & set(modules)
