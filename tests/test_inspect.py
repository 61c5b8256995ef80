import datetime as dt
import json
import tomllib

import polars as pl
import pytest
from click.testing import CliRunner
from simulated import ZONE, at, between, home

import upandabout
from upandabout.cli.main import app

IN_LONDON = ("--timezone", ZONE.key)


def run(*arguments):
    return CliRunner().invoke(app, ["inspect", *map(str, arguments)], env={"COLUMNS": "100"})


@pytest.fixture
def untidy(tmp_path):
    """Four days: the kettle is lost for one, gives two impossible values, and ten rows come twice."""
    watts = home(4).watts.select("time", "kettle", plug_2="fridge", voltage=238)
    watts = watts.with_columns(pl.when(~between(at(1), at(2))).then("kettle"))
    watts[[300, 301], "kettle"] = 65526
    pl.concat([watts, watts.head(10)]).write_csv(file := tmp_path / "mum.csv")
    return file


def test_it_shows_what_was_understood(untidy):
    found = json.loads(run(untidy, *IN_LONDON, "--json").stdout)
    assert (found["home"], found["format"], found["start"]) == ("mum", "plain table", at(0).isoformat())
    kettle, fridge = found["channels"]
    assert (kettle["role"], fridge["role"]) == ("hand-operated", "automatic")
    assert (kettle["step_seconds"], kettle["units"]) == (60, [{"unit": "W", "basis": "assumed"}])
    assert (kettle["coverage"], fridge["coverage"]) == (pytest.approx(0.75, abs=0.01), 1)
    rows = {(entry["what"], entry["reason"].split(":")[0]): entry["rows"] for entry in found["set_aside"]}
    assert rows["kettle", "no value"] == 1440
    assert rows["kettle", "impossible"] == 2
    assert rows["plug_2", "a repeated time"] == 10
    assert "voltage" in {what for what, _ in rows}
    assert kettle["readings"] == fridge["readings"] - 1442
    assert not {"days", "alerts", "standing"} & found.keys()


def test_a_person_sees_the_same_with_no_time_zone(untidy):
    shown = " ".join(run(untidy).stdout.split())
    for words in (
        "plain table",
        "plug_2 automatic W (assumed) 1 minute",
        "1,440 rows of kettle",
        "--timezone",
    ):
        assert words in shown


@pytest.mark.parametrize(
    ("first", "rows", "coverage"), [("2026-03-29", 46, 1), ("2026-10-25", 50, 1), ("2026-10-25", 48, 0.96)]
)
def test_a_day_of_changing_clocks_is_not_48_half_hours(first, rows, coverage):
    start = dt.datetime.fromisoformat(first).replace(tzinfo=ZONE).astimezone(dt.UTC)
    slots = [slot for slot in range(50) if rows != 48 or slot not in (20, 30)][:rows]
    times = [start + dt.timedelta(minutes=30 * slot) for slot in slots]
    frame = pl.DataFrame({"time": times, "kWh": [0.1 + slot % 3 / 10 for slot in slots]})
    (mains,) = upandabout.inspect(frame, ZONE).channels
    assert (mains.readings, round(mains.coverage, 2)) == (rows, coverage)


def test_it_tells_of_what_would_stop_an_assessment(tmp_path):
    (file := tmp_path / "ann.csv").write_text("time,kettle\n1768462200,0\n1768462260,0\n1768462320,2.8\n")
    assert "look like kilowatts" in upandabout.inspect(file, "UTC").notes[0]


def test_starter_settings_are_found_and_change_nothing(untidy):
    before = upandabout.assess(untidy, ZONE).days
    assert run(untidy, *IN_LONDON, "--write-settings").exit_code == 0
    assert untidy.with_suffix(".toml").stat().st_mode & 0o077 == 0
    assert upandabout.assess(untidy).days.equals(before)


def test_every_suggested_line_works_and_names_stay_text(tmp_path):
    name = 'a"]#\\_é'
    pl.DataFrame({"time": [1768462200], name: [50]}).write_csv(tmp_path / "a.csv")
    run(tmp_path, *IN_LONDON, "--date-order", "day-first", "--write-settings")
    lines = (file := tmp_path / "home.toml").read_text().splitlines()
    file.write_text(
        "\n".join(line.removeprefix("# ") if "=" in line or "[[" in line else line for line in lines)
    )
    assert list(tomllib.loads(file.read_text())["channels"]) == [name]
    settings = upandabout.assess(tmp_path).assessment.settings
    assert (settings.date_order, len(settings.away), settings.channel(name).unit) == ("day-first", 1, "W")


@pytest.mark.parametrize("existing", ["mum.toml", "home.toml"])
def test_settings_are_neither_overwritten_nor_hidden(untidy, existing):
    untidy.with_name(existing).write_text('timezone = "UTC"\n')
    done = run(untidy, "--write-settings")
    assert (done.exit_code, "is there already" in done.stderr) == (1, True)
    assert [file.read_text() for file in untidy.parent.glob("*.toml")] == ['timezone = "UTC"\n']


def test_settings_need_the_true_time_zone(untidy):
    assert "--timezone" in run(untidy, "--out", untidy.with_name("x.toml")).stderr
    assert not untidy.with_name("x.toml").exists()
