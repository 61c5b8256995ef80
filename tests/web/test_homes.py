import io
import json
import zipfile

from calling import LONDON, answer, audited, bearer, refusal
from monitored import batches_of, hand_in, judged
from simulated import ZONE, at
from simulated import home as simulated_home

import upandabout
from upandabout.report.json_lines import assessment_json

FULL = LONDON | {
    "longest_silence_hours": 12,
    "channels": {"Kettle": {"role": "hand-operated", "on_watts": 900}, "tv": {"role": "ignored"}},
    "away": [
        {"start": "2026-08-01", "end": "2026-08-14"},
        {"start": "2026-09-01T10:00", "end": "2026-09-02"},
    ],
    "visits": [
        {"start": "8:00", "end": "09:00", "days": ["Monday"]},
        {"start": "14:00", "end": "15:00", "date": "2026-03-01"},
    ],
}


def test_a_new_home_cannot_be_seen_and_warns_of_no_contacts(api, home):
    shown = answer(api.get(home))
    assert (shown["status"]["situation"], shown["outlook"], shown["open_incidents"]) == (
        "cannot_see",
        None,
        [],
    )
    assert any("no contacts" in caution for caution in shown["cautions"])


def test_a_change_keeps_all_that_it_does_not_name(api):
    before = answer(
        api.post("/api/homes", json={"name": "Mum", "settings": FULL, "care": {"wait_minutes": 5}}), 201
    )
    assert before["settings"]["away"][0] == {"start": "2026-08-01", "end": "2026-08-14"}
    changes = {"channels": {"KETTLE": {"on_watts": 500}, "tv": None}, "longest_silence_hours": None}
    after = answer(api.patch("/api/homes/1", json={"settings": changes, "care": {"repeat_minutes": 30}}))
    kettle = before["settings"]["channels"]["kettle"] | {"on_watts": 500}
    assert after["settings"] == before["settings"] | {
        "channels": {"kettle": kettle},
        "longest_silence_hours": None,
    }
    assert after["care"] == before["care"] | {"repeat_minutes": 30}
    assert (
        answer(api.patch("/api/homes/1", json={key: after[key] for key in ("name", "settings", "care")}))
        == after
    )
    assert [action for _, action in audited(api, 1)][:-1] == [
        "added a home",
        "away set",
        "away set",
        "changed the settings",
        "changed the care",
    ]


def test_a_refused_change_changes_nothing(api, home):
    for changes, words in (
        ({"settings": {"timezone": "Mars/Olympus"}}, "unknown time zone"),
        ({"settings": {"timezone": None}}, "timezone: is missing"),
        ({"settings": {"false_alarm_per_month": 1}}, "did you mean false_alarms_per_month"),
        ({"settings": {"channels": {"kettle": {"rol": "mains"}}}}, "did you mean role"),
        ({"settings": {"method": "gmm"}}, "finished recordings"),
        ({"settings": {"away": [{"start": "2026-01-01", "end": "9999-12-31"}]}}, "too far off"),
        ({"settings": {"away": [{"start": "2026-01-01", "end": "2026-01-02"}] * 1001}}, "at most 1,000"),
        ({"settings": {"names": {"x": "y" * 300}}}, "shorten"),
        ({"settings": {"names": [[[[[[]]]]]]}}, "nested too deeply"),
        ({"care": {"wait_minutes": 0}}, "care.wait_minutes"),
        ({"care": {"wait": None}}, "not a known key"),
    ):
        assert words in refusal(api.patch(home, json={"name": "Changed"} | changes))
    assert answer(api.get(home))["name"] == "Mum"


def test_the_list_is_paged(api):
    for name in "abcde":
        api.post("/api/homes", json={"name": name, "settings": LONDON})
    page = answer(api.get("/api/homes?limit=2&offset=2"))
    assert ([own["name"] for own in page["items"]], page["total"]) == (["c", "d"], 5)


def test_days_alerts_and_status_are_as_assess_gives_them(api, context, home):
    frame = simulated_home(days=24, falls_at=at(22, "14:00")).watts
    context.clock.set(frame["time"][-1])
    hand_in(context, batches_of(1, frame))
    judged(context, 1)
    expected = json.loads(assessment_json(upandabout.assess(frame, ZONE.key).assessment))
    assert expected["alerts"]
    assert answer(api.get(f"{home}/alerts"))["items"] == expected["alerts"][::-1]
    assert answer(api.get(f"{home}/days"))["items"] == expected["days"][::-1]
    some = {"from": expected["days"][3]["date"], "to": expected["days"][4]["date"]}
    assert answer(api.get(f"{home}/days", params=some))["items"] == expected["days"][4:2:-1]
    shown = answer(api.get(home))
    assert shown["status"]["situation"] == shown["open_incidents"][0]["kind"] == "no_activity"
    assert shown["status"]["last_sign_at"] == expected["standing"]["last_sign_at"]
    assert {own["name"] for own in shown["outlook"]["channels"]} == set(frame.columns[1:])


def test_times_carry_the_homes_offset(api, context):
    context.clock.set(1_782_900_000)
    created = answer(
        api.post("/api/homes", json={"name": "Amma", "settings": {"timezone": "Asia/Kolkata"}}), 201
    )
    assert created["created_at"] == "2026-07-01T15:30:00+05:30"


def test_away_and_back(api, context, home):
    carer, end = bearer(context, "carer", 1), at(3).date().isoformat()
    assert "Away mode is set" in answer(api.put(f"{home}/away", json={"end": end}, headers=carer))["message"]
    api.patch(home, json={"settings": {"detector": "hmm"}})
    status = answer(api.get(home))["status"]
    assert (status["situation"], status["away_until"][:10]) == ("away", at(4).date().isoformat())
    answer(api.delete(f"{home}/away", headers=carer))
    assert answer(api.get(home))["status"]["away_until"] is None


def test_away_needs_a_sensible_end(api, home):
    for period in ({}, {"end": "20270101"}, {"end": "9999-12-31"}, {"end": "2001-01-01"}):
        assert refusal(api.put(f"{home}/away", json=period))


def test_visits(api, home):
    shown = answer(api.put(f"{home}/visits", json={"visits": FULL["visits"]}))
    assert shown["visits"][0] == {"start": "08:00:00", "end": "09:00:00", "days": ["mon"], "date": None}
    assert answer(api.put(f"{home}/visits", json=shown)) == answer(api.get(f"{home}/visits")) == shown
    assert "24-hour" in refusal(api.put(f"{home}/visits", json={"visits": [{"start": "8am", "end": "9am"}]}))


def test_export_and_erasure(api, context, home):
    feed = bearer(context, "feed", 1)
    answer(
        api.post(f"{home}/readings", json={"readings": [{"channel": "kettle", "watts": 2875}]}, headers=feed)
    )
    with zipfile.ZipFile(io.BytesIO(api.get(f"{home}/export").content)) as archive:
        assert any(b"2875" in archive.read(name) for name in archive.namelist())
    assert ("administrator", "exported the home") in audited(api, 1)
    assert api.delete(home).status_code == 204
    assert refusal(api.get(home), 404) == refusal(api.delete(home), 404)
    assert refusal(api.post(f"{home}/readings", headers=feed), 401)
    assert any("erased" in action for _, action in audited(api))


def test_away_mode_has_the_same_limits_by_either_route(api, home):
    mistyped = {"start": "2026-03-02", "end": "2036-03-09"}
    assert "180 days" in refusal(api.patch(home, json={"settings": {"away": [mistyped]}}), 422)
    assert "already over" in refusal(api.put(f"{home}/away", json={"end": "2026-01-09"}), 422)
    assert "August 2026" in answer(api.put(f"{home}/away", json={"end": "2026-08-09"}))["message"]


def test_settings_that_would_blind_the_monitor_draw_a_caution(api, home, context):
    answer(api.post(f"{home}/readings", json={"readings": [{"channel": "kettle", "watts": 0}]}))
    settings = {"channels": {"ketle": {"on_watts": 900}}, "visits": [{"start": "08:00", "end": "07:59"}]}
    answer(api.patch(home, json={"settings": settings}))
    judged(context, 1)
    cautions = " ".join(answer(api.get(home))["cautions"])
    assert "'ketle'" in cautions
    assert "08:00 to 07:59" in cautions
