import json

import polars as pl
import pytest
from click.testing import CliRunner
from readers.reader_samples import T, power

import upandabout
from upandabout.cli.main import app
from upandabout.model.settings import Settings
from upandabout.readers import file_sources, finding, refusals
from upandabout.readers.sources import read_found


def rows(*watts, home=None, start=T):
    header, cell = ("home,", f"{home},") if home else ("", "")
    return f"{header}time,tv\n" + "".join(f"{cell}{start + 60 * n},{w}\n" for n, w in enumerate(watts))


@pytest.fixture
def homes(write, tmp_path):
    def homes(files):
        for name, content in files.items():
            write(content, f"all/{name}")
        found = finding.find_homes(tmp_path / "all")
        read = {home.name: power(read_found(home, Settings("UTC"))) for home in found}
        return {name: [watts for _, watts in channels["tv"]] for name, channels in read.items()}

    return homes


def assess(*arguments):
    done = CliRunner().invoke(app, ["assess", *map(str, arguments), "--timezone", "UTC", "--json"])
    return [json.loads(line)["home"] for line in done.stdout.splitlines()], done


def test_houses_are_told_apart_by_their_files_names(homes):
    files = {"House1.csv": rows(1), "house_2 jan.csv": rows(2), "House 2 feb.csv": rows(3, start=T + 60)}
    assert homes(files) == {"House1": [1], "house_2": [2, 3]}


@pytest.mark.parametrize("names", ["home_2025 home_2026", "home-202601 home-202602", "house2_a house2_b"])
def test_exports_of_one_home_stay_together(homes, names):
    one, other = names.split()
    assert homes({f"{one}.csv": rows(1), f"{other}.csv": rows(2, start=T + 60)}) == {"all": [1, 2]}


@pytest.mark.parametrize("kept", [0, 10**6])
def test_a_column_tells_homes_apart_within_and_across_files(homes, monkeypatch, kept):
    monkeypatch.setattr(file_sources, "_KEPT_CELLS", kept)
    files = {
        "0.csv": rows(1, home="ann") + rows(2, home="bob"),
        "1.csv": rows(3, home="Bob ", start=T + 60) + rows(4, home="cy"),
    }
    assert homes(files) == {"ann": [1], "bob": [2, 3], "cy": [4]}


def test_each_subfolder_is_a_home(homes):
    files = {"ann/jan.csv": rows(1), "bob/jan.csv": rows(2), "notes/readme.txt": "hello"}
    assert homes(files) == {"ann": [1], "bob": [2]}


def test_a_column_of_watts_called_house_is_not_many_homes(refused):
    content = "time,house,tv\n" + "".join(f"{T + n},{200 + n % 7},1\n" for n in range(50))
    assert "whole-house watts go in 'mains'" in refused(content)


def test_each_home_is_assessed_and_a_bad_file_spoils_only_its_own(write):
    write(rows(1), "all/house1.csv")
    write("", "all/house2.csv")
    names, done = assess(write(rows(2), "all/house3.csv").parent)
    assert (names, done.exit_code) == (["house1", "house3"], 1)
    assert "house2.csv: is empty" in done.stderr


def test_one_home_is_chosen_by_name(write):
    file = write(rows(1, home="ann") + rows(2, home="bob"))
    assert assess(file, "--home", "Bob")[0] == ["bob"]
    assert upandabout.read(file, "UTC", home="bob")["watts"].to_list() == [2]
    with pytest.raises(
        upandabout.InputError, match="holds 2 homes; choose one with --home, from ann and bob"
    ):
        upandabout.assess(file, "UTC")
    with pytest.raises(upandabout.InputError, match="no home called 'cy'"):
        upandabout.assess(file, "UTC", home="cy")
    with pytest.raises(upandabout.InputError, match="second home"):
        upandabout.assess(pl.read_csv(rows(1, home="ann").encode() + f"bob,{T},2".encode()), "UTC")


def test_one_homes_holiday_never_covers_another(write):
    file = write(rows(1, home="ann") + rows(2, home="../bob"), "all/both.csv")
    holiday = "[[away]]\nstart = 2026-01-15\nend = 2026-01-16\n"
    write(holiday, "all/ann.toml")
    write(holiday, "bob.toml")
    away = [
        bool(upandabout.assess(file, "UTC", home=name).assessment.settings.away) for name in ("ann", "../bob")
    ]
    assert away == [True, False]
    write(holiday, "all/home.toml")
    names, done = assess(file)
    assert (names, "lies beside several homes" in done.stderr) == (["ann"], True)


def test_a_report_is_about_one_home(write, tmp_path):
    _, done = assess(write(rows(1, home="ann") + rows(2, home="bob")), "--report", tmp_path / "r.html")
    assert "about one home" in str(done.exception)


def test_too_many_homes_are_refused(refused, monkeypatch):
    monkeypatch.setattr(refusals, "MAX_HOMES", 2)
    assert "holds 3 homes; give at most 2" in refused("".join(rows(1, home=name) for name in "abc"))
