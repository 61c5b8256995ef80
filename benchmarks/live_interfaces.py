"""The monitor's calls and commands, as multiples of their like: `python benchmarks/live_interfaces.py`."""

import datetime as dt
import gzip
import json
import shutil
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

import polars as pl
from interfaces import ZONE, process, seconds

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))
from servers import eventually
from serving import Monitor

from upandabout.study.simulate import Plan, simulate_home

SIZES = {"two weeks": 14, "a year": 365}
BATCH = 100_000


def once(job):
    began = time.perf_counter()
    job()
    return time.perf_counter() - began


def show(what, took, like, like_took):
    print(f"  {what}: {took * 1000:,.0f} ms, {took / like_took:.1f} times {like}", flush=True)


def new_home(monitor):
    return f"/homes/{monitor.post('/homes', {'name': 'Home', 'settings': {'timezone': ZONE}})['id']}"


def time_history(monitor, file):
    home, api = new_home(monitor), monitor.api

    def upload_and_judge():
        with file.open("rb") as content:
            api.put(
                f"/api{home}/history?filename={file.name}", content=content, timeout=600
            ).raise_for_status()
        eventually(lambda: time.sleep(0.05) or monitor.get(home)["status"]["last_sign_at"], 600)

    assessing = process("-m", "upandabout", "assess", file, "--timezone", ZONE, "--json")
    show("upload, until judged", once(upload_and_judge), "`assess`", assessing)
    exporting = once(lambda: api.get(f"/api{home}/export", timeout=600).raise_for_status())
    show("export", exporting, "gzipping the file", once(lambda: gzip.compress(file.read_bytes(), 6)))
    show("read the home", seconds(lambda: monitor.get(home)), "/health", seconds(monitor.health))
    data, backup = ("--data", monitor.data), file.with_suffix(".backup")
    starting = process("-m", "upandabout", "token", "--list", *data)
    show(
        "`backup`",
        process("-m", "upandabout", "backup", backup, "--overwrite", *data),
        "`token --list`",
        starting,
    )
    restoring = process(
        "-m", "upandabout", "restore", backup, "--replace", "--data", file.parent / "restored"
    )
    show("`restore`", restoring, "`token --list`", starting)
    shutil.rmtree(file.parent / "restored")
    api.delete(f"/api{home}").raise_for_status()


def time_posts(monitor, readings):
    path, headers = f"/api{new_home(monitor)}/readings", {"Content-Type": "application/json"}
    rows = readings.tail(BATCH).with_columns(pl.col("time").dt.to_string("%Y-%m-%dT%H:%M:%SZ"))
    rows = rows.select("time", channel=pl.lit("kettle"), watts="kettle").to_dicts()

    def posting(body):
        return seconds(lambda: monitor.api.post(path, content=body, headers=headers).raise_for_status())

    show("post one reading", posting(json.dumps({"readings": rows[:1]})), "/health", seconds(monitor.health))
    large = json.dumps({"readings": rows})
    show(f"post {len(rows):,}", posting(large), "json.loads", seconds(lambda: json.loads(large)))


def main():
    with tempfile.TemporaryDirectory() as name, closing(Monitor(Path(name))) as monitor:
        monitor.start()
        for size, days in SIZES.items():
            plan = Plan("plain", days, dt.date.today() - dt.timedelta(days), seed=7, step_s=30)
            readings = simulate_home(plan).readings
            readings.write_csv(file := Path(name) / "home.csv")
            print(f"{size} of {readings.width - 1} plugs at 30 s, {file.stat().st_size / 1e6:.0f} MB")
            time_history(monitor, file)
        print("posted readings")
        time_posts(monitor, readings)


if __name__ == "__main__":
    main()
