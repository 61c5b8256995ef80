import json
import subprocess
import sys

import numpy as np
import polars as pl
import pytest
from click.testing import CliRunner
from simulated import ZONE, as_means, at, between, home

from upandabout import InputError
from upandabout.cli.main import app
from upandabout.model.settings import Settings
from upandabout.readers.sources import read_path
from upandabout.study.scenarios import SCENARIOS, apply_scenario
from upandabout.study.simulate import RESIDENTS, whole_house

SMALL = ("--days", 35, "--step", 60)


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).stdout


def contents(folder):
    return {str(file.relative_to(folder)): file.read_bytes() for file in folder.rglob("*") if file.is_file()}


@pytest.mark.parametrize(
    ("form", "file_format"), [("plugs", "parquet"), ("mains", "csv"), ("half_hours", "csv")]
)
def test_what_is_written_can_be_assessed_as_it_is(tmp_path, form, file_format):
    scenario = ("--scenario", "fall", "--start", "2d")
    said = run("simulate", "--out", tmp_path, *SMALL, "--form", form, "--format", file_format, *scenario)
    assert "fall begins at 00:00 on Saturday 7 February 2026" in said
    truth = {f"truth/{name}.csv" for name in ("uses", "removed", "events")}
    assert contents(tmp_path).keys() == {f"readings.{file_format}", "home.toml", *truth}
    assert not read_path(tmp_path, Settings(ZONE.key)).readings.switch_ons
    result = json.loads(run("assess", tmp_path, "--json"))
    assert (len(result["days"]), result["standing"]["situation"]) == (35, "no_activity")


def test_the_same_seed_gives_the_same_bytes_on_any_number_of_threads(tmp_path, monkeypatch):
    for name, threads, seed in (("a", 1, 3), ("b", 4, 3), ("c", 4, 4)):
        monkeypatch.setenv("POLARS_MAX_THREADS", str(threads))
        options = ("--out", tmp_path / name, *SMALL, "--form", "half_hours", "--scenario", "sundowning")
        command = (sys.executable, "-m", "upandabout", "simulate", *options, "--seed", seed)
        subprocess.run(list(map(str, command)), check=True, capture_output=True)
    assert contents(tmp_path / "a") == contents(tmp_path / "b") != contents(tmp_path / "c")


def test_several_homes_take_the_residents_in_turn(tmp_path):
    run("simulate", "--out", tmp_path / "all", *SMALL, "--homes", 3, "--seed", 5)
    run("simulate", "--out", tmp_path / "one", *SMALL, "--resident", "night_owl", "--seed", 7)
    assert {folder.name for folder in (tmp_path / "all").iterdir()} == {
        "steady-5",
        "early_riser-6",
        "night_owl-7",
    }
    assert contents(tmp_path / "all" / "night_owl-7") == contents(tmp_path / "one")


def test_nothing_is_overwritten_or_begun_in_vain(tmp_path):
    (tmp_path / "readings.csv").write_text("mine")
    for out in (tmp_path, tmp_path / "readings.csv"):
        with pytest.raises(InputError, match="is there already"):
            run("simulate", "--out", out)
    with pytest.raises(InputError, match="cannot be written"):
        run("simulate", "--out", tmp_path / "readings.csv" / "home", "--days", 1)
    with pytest.raises(InputError, match="values in all"):
        run("simulate", "--out", tmp_path / "many", "--homes", 9000)
    assert contents(tmp_path) == {"readings.csv": b"mine"}


def test_the_choices_are_listed():
    named = {line.split()[0] for line in run("simulate", "--list").splitlines()}
    assert named >= {*RESIDENTS, *SCENARIOS}


def staggered(watts):
    """Each plug on stamps of its own, as in UK-DALE."""
    plugs = watts.drop("time").columns
    return pl.concat(
        watts.select(pl.col("time") + pl.duration(seconds=late), channel=pl.lit(plug), watts=plug)
        for late, plug in enumerate(plugs)
    )


def unseen_at_the_end(watts):
    return watts.with_columns(pl.when(~between(at(44), at(45))).then(pl.exclude("time")))


SOURCES = {
    "wide": lambda made: [unseen_at_the_end(made.watts)],
    "staggered": lambda made: [staggered(unseen_at_the_end(made.watts))],
    "half_hours": lambda made: [as_means(whole_house(made.watts))],
    "staggered_beside_half_hours": lambda made: [staggered(made.watts), as_means(whole_house(made.watts))],
    "list": lambda made: [made.uses.select(time="start", appliance="appliance")],
    "watts_and_list": lambda made: [
        made.watts.drop("kettle"),
        made.uses.filter(appliance="kettle").select(time="start", appliance="appliance"),
    ],
}


@pytest.mark.parametrize("source", SOURCES)
def test_a_real_recording_comes_back_altered_private_and_with_its_settings(tmp_path, source):
    real, out = tmp_path / "ann", tmp_path / "out"
    real.mkdir()
    for place, frame in enumerate(SOURCES[source](home())):
        frame.write_csv(real / f"{place}.csv")
    (real / "home.toml").write_text('timezone = "UTC"\nlongest_silence_hours = 20\n')
    scenario = ("--scenario", "night_wandering", "--start", "2026-04-01")
    run("simulate", "--from", real, "--out", out, "--timezone", ZONE.key, *scenario)

    expected = apply_scenario(
        "night_wandering", read_path(real, Settings(ZONE.key)), Settings(ZONE.key), int(at(30).timestamp())
    )
    written = read_path(out, Settings(ZONE.key))
    assert written.end == expected.recording.end
    for name, series in expected.recording.readings.power.items():
        again = written.readings.power[name]
        assert again.interval_s == series.interval_s
        assert np.array_equal(again.times, series.times)
        assert np.allclose(again.watts, series.watts)
    for name, times in expected.recording.readings.switch_ons.items():
        assert np.array_equal(written.readings.switch_ons[name], times)
    assert len(pl.read_csv(out / "truth" / "uses.csv")) == len(expected.added) > 10
    assert (out / "home.toml").read_text() == f'timezone = "{ZONE.key}"\nlongest_silence_hours = 20\n'
    assert not [path for path in (out, *out.rglob("*")) if path.stat().st_mode & 0o077]
