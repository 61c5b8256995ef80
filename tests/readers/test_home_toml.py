import dataclasses
import datetime as dt
import re
from pathlib import Path

import pytest

from upandabout.model.errors import InputError
from upandabout.model.settings import Away, ChannelSettings, Settings, Visit
from upandabout.readers.home_toml import find_settings_file, load_settings
from upandabout.readers.sources import one_home

MANUAL = (Path(__file__).parents[2] / "docs/settings.md").read_text()


@pytest.fixture
def load(write):
    return lambda text, **overrides: load_settings(write(text, "home.toml"), overrides)


def test_the_example_in_the_manual(load):
    assert load(re.search(r"```toml\n(.*?)```", MANUAL, re.DOTALL)[1]) == Settings(
        timezone="Europe/London",
        false_alarms_per_month=0.5,
        longest_silence_hours=16,
        channels={
            "plug_3": ChannelSettings(role="automatic"),
            "coffee_machine": ChannelSettings(role="hand-operated", kind="thermostat", on_watts=500),
        },
        names={"2.1_kw_cycling": "oven"},
        activities={"plug_5": "reading", "kettle_+_toaster": "having breakfast"},
        away=(
            Away(dt.date(2026, 8, 1), dt.date(2026, 8, 14)),
            Away(dt.datetime(2026, 9, 3, 9), dt.datetime(2026, 9, 4, 17, 30)),
        ),
        visits=(
            Visit(dt.time(8), dt.time(9), days=("mon", "thu")),
            Visit(dt.time(14), dt.time(16, 30), date=dt.date(2026, 9, 12)),
        ),
    )


@pytest.mark.parametrize("shape", [Settings, ChannelSettings, Away, Visit])
def test_the_manual_covers_every_key(shape):
    for field in dataclasses.fields(shape):
        assert re.search(rf"`\[*{field.name}\b", MANUAL), field.name


@pytest.mark.parametrize("quote", ["", '"'])
def test_a_bare_date_and_midnight_stay_different(load, quote):
    text = "[[away]]\nstart = '2026-08-01'\nend = '2026-08-03T00:00:00'".replace("'", quote)
    (away,) = load(text, timezone="UTC").away
    assert (type(away.start), type(away.end)) == (dt.date, dt.datetime)
    assert away.bounds(dt.UTC)[1] - away.bounds(dt.UTC)[0] == 2 * 86_400


def test_settings_as_people_type_them(load):
    text = (
        '\ufeff[channels." Desk  Lamp"]\r\nkind = "Lamp"\r\n'
        '[[visits]]\nstart = "8:00"\nend = 09:15:00\ndays = ["MON", "Thursday", "tues"]\n'
        '[[visits]]\nstart = "22:00"\nend = "24:00"\ndays = "Sunday"\n'
    )
    settings = load(text, timezone="UTC")
    assert settings.channels == {"desk_lamp": ChannelSettings(kind="lamp")}
    assert settings.visits == (
        Visit(dt.time(8), dt.time(9, 15), ("mon", "thu", "tue")),
        Visit(dt.time(22), dt.time(0), ("sun",)),
    )


def test_overrides_win_unless_they_are_none(load):
    text = 'timezone = "Europe/London"\nc0 = 0.5\nc1 = 0.2'
    settings = load(text, timezone="Europe/Zurich", c0=0.7, c1=None)
    assert settings == Settings("Europe/Zurich", c0=0.7, c1=0.2)


def test_overriding_channels_are_named_like_any_other():
    settings = load_settings(None, {"timezone": "UTC", "channels": {"Desk Lamp": ChannelSettings()}})
    assert list(settings.channels) == ["desk_lamp"]


def test_a_time_zone_is_required(load):
    with pytest.raises(InputError, match=r"--timezone.*home\.toml"):
        load_settings(None, {})
    with pytest.raises(InputError, match=r"home\.toml.*--timezone"):
        load("c0 = 0.5")


def test_a_bad_override_is_not_blamed_on_the_file(load):
    with pytest.raises(InputError, match=r"^unknown time zone 'Mars'"):
        load("", timezone="Mars")
    with pytest.raises(InputError, match="did you mean window_hours"):
        load("", timezone="UTC", window_hour=6)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("time_zone = 'UTC'", "unknown key 'time_zone'; did you mean timezone?"),
        ("[channels.tv]\nrol = 'mains'", "channels.tv: unknown key 'rol'"),
        ("[channels.tv]\nrole = 'manual'", "channels.tv.role: 'manual'"),
        ("[channels.tv]\non_watts = -1", "channels.tv: on_watts is -1"),
        ("[channels.tv]\n[channels.TV]", "second table for tv"),
        ("channels = 3", "[channels.kettle]"),
        ("c0 = true", "c0: 'True'"),
        ("c0 = nan", "c0 is nan"),
        ("c0 = 0,5\n", "line 1"),
        ("window_hours = 5", "window_hours is 5"),
        ("train_until = '0'", "train_until"),
        ("[away]\nstart = 2026-08-01", "[[away]]"),
        ("[[away]]\nstart = 2026-08-01", "away #1.end: is missing"),
        ("[[away]]\nstart = 2026-08-01\nuntil = 2026-08-02", "away #1: unknown key 'until'"),
        ("[[away]]\nstart = 2026-08-02\nend = 2026-07-01", "swap them"),
        ("[[away]]\nstart = '1/8/2026'\nend = 2026-08-02", "as 2026-08-01"),
        ("[[visits]]\nstart = 8\nend = 9", "visits #1: start is '8'"),
        ("[[visits]]\nstart = '25:00'\nend = '09:00'", "visits #1.start"),
        ("[[visits]]\nstart = '8:00'\nend = '9:00'\ndays = ['moon']", "visits #1.days: 'moon'"),
        ("[[visits]]\nstart = '8:00'\nend = '9:00'\ndays = ['mon']\ndate = 2026-08-01", "either days"),
        (b"\xff\xfe", "not UTF-8"),
    ],
)
def test_a_bad_file_gets_one_line(load, text, words):
    with pytest.raises(InputError, match=r"home\.toml") as caught:
        load(text, timezone="UTC")
    assert words in str(caught.value)
    assert str(caught.value).isprintable()


def test_a_named_file_must_exist(tmp_path):
    with pytest.raises(InputError, match=r"absent\.toml: cannot be opened"):
        load_settings(tmp_path / "absent.toml", {"timezone": "UTC"})


def test_where_the_file_is_looked_for(write, tmp_path):
    readings = one_home(write("time,tv\n", "st.marys.csv.gz"))
    assert find_settings_file(readings) is None
    common = write("", "home.toml")
    assert find_settings_file(readings) == find_settings_file(one_home(tmp_path)) == common
    own = write("", "st.marys.toml")
    assert find_settings_file(readings) == own


@pytest.mark.parametrize("line", ["routine_accepted = [2026-05-01]", "timezone = 'UTC'"])
@pytest.mark.parametrize("table", ["[channels.tv]", "[channels]", "[names]", "[[away]]", "[[visits]]"])
def test_a_setting_added_under_a_table_is_sent_to_the_top(load, table, line):
    with pytest.raises(InputError, match=f"{line.split()[0]} is inside a table; move its line above"):
        load(f"{table}\n{line}")
