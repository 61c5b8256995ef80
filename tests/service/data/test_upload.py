import sys

import polars as pl
import pytest
from kept_homes import everything
from monitored import batches_of, hand_in, judged, live_until, new_home, rows
from readers.writers.home_assistant import write_history_csv
from simulated import ZONE, as_means, at, between, home, with_watts

import upandabout
from upandabout.model.errors import InputError
from upandabout.model.settings import ChannelSettings
from upandabout.service.feeds.upload import load_history
from upandabout.service.feeds.uploads import child, reading
from upandabout.service.store.homes import Block, JudgedDay, RaisedAlert

MADE = home(days=16, falls_at=at(14, "14:00"))


@pytest.fixture
def _in_this_process(monkeypatch):
    """Spares the second that a child takes to start."""
    monkeypatch.setattr(reading, "_run_child", child.answer)


def written(frame, folder, name="history.csv"):
    frame.write_csv(folder / name)
    return folder / name


def plugs(folder):
    """The kettle's plug is switched off for a day and a half."""
    off = at(10, "06:00"), at(11, "18:00")
    frame = with_watts(MADE.watts, ["kettle"], 0.0, *off)
    relay = pl.when(between(*off)).then(pl.lit("OFF")).otherwise(pl.lit("ON"))
    return written(frame.with_columns(kettle_relay=relay), folder)


def half_hours(folder):
    return written(as_means(MADE.watts.select("time", mains=pl.sum_horizontal(pl.exclude("time")))), folder)


def switch_ons(folder):
    uses = MADE.uses.filter(pl.col("start").dt.day() != 12)
    return written(uses.select(time="start", appliance="appliance"), folder)


def home_assistant(folder):
    return write_history_csv(MADE.watts, folder)


def findings(context, home_id):
    alerts = rows(context, RaisedAlert, RaisedAlert.home_id == home_id)
    days = [row.day for row in rows(context, JudgedDay, JudgedDay.home_id == home_id)]
    return [(a.raised_at, a.kind, a.channel or None, a.cleared_at, a.message) for a in alerts], days


@pytest.mark.parametrize("write", [plugs, half_hours, switch_ons, home_assistant])
def test_an_upload_is_judged_as_assess_judges_the_file(context, tmp_path, write, request):
    if write is not plugs:
        request.getfixturevalue("_in_this_process")
    expected = upandabout.assess(file := write(tmp_path), ZONE.key).assessment
    context.clock.set(expected.end)
    uploaded = load_history(context, home_id := new_home(context), file, "someone", {})
    judged(context, home_id)
    alerts, days = findings(context, home_id)
    assert alerts == [(a.raised_at, a.kind, a.channel, a.cleared_at, a.message) for a in expected.alerts]
    assert alerts
    assert any("switched off at the plug" in alert[-1] for alert in alerts) == (write is plugs)
    assert days[: len(expected.days)] == list(expected.days)
    assert (uploaded.first, uploaded.last, uploaded.too_old) == (expected.start, expected.end, 0)
    assert "Give the live feed the same channel names" in " ".join(uploaded.notes)


@pytest.mark.parametrize("store", ["postgresql"], indirect=True)
@pytest.mark.usefixtures("_in_this_process")
def test_history_may_follow_a_live_feed_and_come_twice(context, tmp_path):
    live = MADE.watts.drop("microwave").filter(between(at(6), at(8)))
    old = MADE.watts.filter(between(at(0), at(6)))
    context.clock.set(at(6))
    home_id = new_home(context, channels={"not_yet_fed": ChannelSettings(role="automatic")})
    live_until(context, home_id, live, at(7, "12:00"))
    (tmp_path / "home.toml").write_text("this is not read")

    uploaded = load_history(context, home_id, file := written(old, tmp_path), "someone", {})
    assert "The live feed has not sent 'microwave', which will be reported as lost" in " ".join(
        uploaded.notes
    )
    judged(context, home_id)
    before = everything(context.store)
    load_history(context, home_id, file, "someone", {})
    judged(context, home_id)
    after = everything(context.store)
    assert {name for name in after if after[name] != before[name]} == {"audit", "homes"}

    in_order = new_home(context)
    hand_in(
        context,
        batches_of(in_order, old) + batches_of(in_order, live.filter(between(at(6), at(7, "12:01")))),
    )
    judged(context, in_order)
    assert findings(context, home_id) == findings(context, in_order)


@pytest.mark.usefixtures("_in_this_process")
def test_nothing_is_stored_if_a_channel_does_not_fit(context, tmp_path):
    context.clock.set(at(21))
    hand_in(context, batches_of(home_id := new_home(context), MADE.watts.select("time", "microwave").tail(5)))
    before = everything(context.store)
    with pytest.raises(InputError, match="'microwave' holds watts at an instant, and these are means"):
        load_history(context, home_id, written(as_means(MADE.watts), tmp_path), "someone", {})
    assert everything(context.store) == before


@pytest.mark.usefixtures("_in_this_process")
def test_a_refusal_names_no_folder_and_its_cure_works(context, tmp_path):
    context.clock.set(at(1, "12:00"))
    frame = MADE.watts.head(2880).select("time", pl.col("kettle") / 1000)
    home_id, file = new_home(context), written(frame, tmp_path)
    with pytest.raises(InputError, match=r"look like kilowatts.* with the parameter unit"):
        load_history(context, home_id, file, "someone", {})
    assert "from the future" in load_history(context, home_id, file, "someone", {"unit": "kW"}).notes[-1]
    file.write_bytes(b"\x00\xff" * 100)
    with pytest.raises(InputError, match=r"^history\.csv") as refused:
        load_history(context, home_id, file, "someone", {})
    assert str(tmp_path) not in str(refused.value)


@pytest.mark.parametrize("choices", [{"unit": "horses"}, {"timezone": "UTC"}])
def test_bad_choices_are_refused(context, tmp_path, choices):
    with pytest.raises(InputError, match=next(iter(choices))):
        load_history(context, new_home(context), tmp_path / "history.csv", "someone", choices)


@pytest.mark.parametrize(
    ("program", "patience", "complaint"),
    [
        ("import os; os.kill(os.getpid(), 9)", 60, "lack of memory"),
        ("import time; time.sleep(60)", 0.05, "too long"),
    ],
)
def test_a_reader_that_dies_or_hangs_is_a_clear_error(
    context, tmp_path, monkeypatch, program, patience, complaint
):
    monkeypatch.setattr(reading, "COMMAND", [sys.executable, "-c", program])
    monkeypatch.setattr(reading, "PATIENCE_S", patience)
    with pytest.raises(InputError, match=complaint):
        load_history(context, new_home(context), tmp_path / "history.csv", "someone", {})
    assert not rows(context, Block)
