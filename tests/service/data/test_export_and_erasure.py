import csv
import datetime as dt
import io
import json
import zipfile

import numpy as np
import polars as pl
import pytest
from kept_homes import NOW, SECRET, WATTS, everything, full_home
from monitored import hand_in, judged, new_home, rows, seconds
from reporting_devices import drawn, moment, reported
from simulated import at, between

import upandabout
from upandabout.model.clock import HOUR
from upandabout.model.errors import InputError
from upandabout.model.settings import Away, ChannelSettings, Visit
from upandabout.service.intake import Batch
from upandabout.service.reports import reports_from
from upandabout.service.store.access import AuditEntry
from upandabout.service.store.homes import Block, Home, JudgedDay, RaisedAlert, SavedState
from upandabout.service.store.tables import METADATA
from upandabout.service.tokens import digest_of
from upandabout.service.upkeep import erasure, exported_readings, exported_records
from upandabout.service.upkeep.deleting import ROWS_AT_ONCE
from upandabout.service.upkeep.expiry import Expiry
from upandabout.service.upkeep.export import export_home
from upandabout.state import load_state

both_databases = pytest.mark.parametrize("store", ["sqlite", "postgresql"], indirect=True)


def exported(context, home_id):
    return zipfile.ZipFile(io.BytesIO(b"".join(export_home(context.store, home_id))))


def lines(archive, name):
    return list(csv.DictReader(io.StringIO(archive.read(name).decode())))


@both_databases
def test_assess_reads_an_export_back(context, tmp_path, monkeypatch):
    monkeypatch.setattr(exported_readings, "_REPORTS_AT_ONCE", 2000)
    monkeypatch.setattr(exported_records, "_ROWS_AT_ONCE", 2)
    home_id, _ = full_home(
        context,
        unit="kW",
        channels={
            "television": ChannelSettings(role="automatic"),
            "unheard": ChannelSettings(role="ignored"),
        },
        away=(Away(at(1).date(), at(2, "09:00").replace(tzinfo=None)),),
        visits=(Visit(dt.time(8), dt.time(9), ("mon",)),),
    )
    archive = exported(context, home_id)
    archive.extractall(tmp_path / "export")
    watts = pl.read_csv(tmp_path / "export/readings/watts.csv").pivot("channel", index="time")
    fed = WATTS.filter(between(at(0), NOW)).drop("time")
    np.testing.assert_allclose(watts.select(fed.columns).to_numpy(), fed.to_numpy(), rtol=1e-6)

    again = upandabout.assess(tmp_path / "export/readings").assessment
    context.clock.set(again.end)
    judged(context, home_id)
    assert list(again.days) == [row.day for row in rows(context, JudgedDay)]
    assert [alert.message for alert in again.alerts] == [row.message for row in rows(context, RaisedAlert)]
    assert [line["date"] for line in lines(archive, "days.csv")] == [str(day.date) for day in again.days]
    assert load_state(archive.read(f"learnt/{NOW.date()}.json.gz")).until == seconds(at(5))


def test_counters_means_and_switch_ons_are_exported_too(context, tmp_path):
    context.clock.set(at(1))
    home_id, kettle = new_home(context), reported(drawn((moment("07:01"), 130, 2800)))
    half_hours = reports_from(moment("00:00") + 1800 * np.arange(20), 150)
    door = Batch(home_id, "door", reports_from([moment("09:00")]), None)
    hand_in(context, [Batch(home_id, "kettle", kettle), Batch(home_id, "mains", half_hours, 1800), door])
    (archive := exported(context, home_id)).extractall(tmp_path / "export")
    uses = upandabout.assess(tmp_path / "export/readings").assessment.uses
    assert [use.channel for use in uses] == ["kettle", "door"]
    totals = [
        float(line["counter_wh"]) for line in lines(archive, "reports.csv") if line["channel"] == "kettle"
    ]
    assert totals == kettle["counter_wh"].tolist()


def test_an_export_has_all_of_one_home_and_no_secret_or_formula(context, tmp_path):
    name, channel = '=HYPERLINK("x");=1+1', "@sum(1)"
    full_home(context, "Neighbour")
    settings = {"channels": {channel: ChannelSettings(role="automatic")}}
    home_id, token = full_home(context, name, WATTS.rename({"television": channel}), **settings)
    archive = exported(context, home_id)
    text = b"".join(map(archive.read, archive.namelist()))
    assert not [word for word in (SECRET, token, digest_of(token), "Neighbour") if word.encode() in text]
    assert json.loads(archive.read("home.json"))["name"] == name
    assert lines(archive, "contacts.csv")[0]["name"] == f"'{name}'s son"
    for sheet in filter(lambda file: file.endswith(".csv"), archive.namelist()):
        cells = {cell for line in lines(archive, sheet) for cell in line.values()}
        assert cells
        assert not [cell for cell in cells if cell.startswith(("=", "@"))]
    of_homes = {table.name for table in METADATA.sorted_tables if "home_id" in table.c}
    assert of_homes - {file.removesuffix(".csv") for file in archive.namelist()} == {
        "arrivals",
        Block.__tablename__,
        SavedState.__tablename__,
    }
    archive.extractall(tmp_path / "export")
    assert upandabout.assess(tmp_path / "export/readings").assessment.days


@both_databases
def test_erasure_leaves_one_audit_entry_and_other_homes(context, tmp_path):
    full_home(context, "Neighbour")
    before = everything(context.store)
    home_id, _ = full_home(context, "Wilhelmina", WATTS.rename({"television": "wilhelmina's_tv"}))
    with_it = everything(context.store)
    assert [name for name in before if len(with_it[name]) == len(before[name])] == ["installation"]

    def files_name_her():
        return any(b"ilhelmina" in file.read_bytes() for file in tmp_path.iterdir())

    assert files_name_her() == context.store.is_sqlite
    erasure.erase_home(context, home_id, "an administrator")
    assert not files_name_her()
    entry, after = rows(context, AuditEntry)[-1], everything(context.store)
    assert (entry.action, entry.home_id, entry.detail) == ("erased a home", None, f"home {home_id}")
    assert after | {"audit": [row for row in after["audit"] if row[0] != entry.id]} == before
    for undone in (lambda: erasure.erase_home(context, home_id, "again"), lambda: exported(context, home_id)):
        with pytest.raises(InputError, match="no such home"):
            undone()


def test_a_large_erasure_goes_in_turns_and_survives_a_crash(context, monkeypatch):
    home_id, _ = full_home(context)
    hand_in(context, [Batch(home_id, "old", reports_from(context.now() - 6 * HOUR * np.arange(30, 630), 1))])
    judged(context, home_id)
    blocks = len(rows(context, Block))
    monkeypatch.setattr(erasure.time, "sleep", lambda seconds: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        erasure.erase_home(context, home_id, "an administrator")
    left = everything(context.store)
    assert len(left["blocks"]) == blocks - ROWS_AT_ONCE
    assert not any(left[name] for name in ("contacts", "feeds", "tokens", "messages", "incidents"))
    judged(context, home_id)  # A turn that was already due finds no fault.
    job = Expiry(context)
    while job.step() < HOUR:
        pass
    assert (rows(context, Home), rows(context, Block)) == ([], [])
