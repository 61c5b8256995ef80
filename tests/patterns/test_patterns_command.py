"""`upandabout patterns`, run as users run it."""

import json
import subprocess
import sys

import pytest
from click.testing import CliRunner
from scheduled import uses, watts, without
from simulated import ZONE, at

from upandabout.cli.main import app
from upandabout.study.simulate import Plan, simulate_home


@pytest.fixture
def mum(tmp_path):
    odd = [("oven", at(20, "03:10"), 25), ("iron", at(20, "03:10"), 20)]
    watts(without(uses(), ["toaster"], [24]) + odd).write_csv(tmp_path / "mum.csv")
    return tmp_path / "mum.csv"


def run(file, *options):
    done = CliRunner().invoke(
        app,
        ["patterns", str(file), "--timezone", ZONE.key, *options],
        env={"COLUMNS": "200"},
        catch_exceptions=False,
    )
    return done.stdout


def test_the_json_keeps_to_the_contract(mum):
    slots = json.loads(run(mum, "--json"))["slots"]
    assert list(slots) == ["morning", "afternoon", "evening", "night"]
    assert {"appliances": ["kettle"], "support": 1, "activity": "making a hot drink"} in slots["morning"][
        "patterns"
    ]
    (odd,) = slots["night"]["outliers"]
    assert (odd["start"], odd["id"], odd["score"] > 1.6) == (
        "2026-03-22T03:10:00+00:00",
        20 * 540 + 190,
        True,
    )
    assert 0 <= odd["cluster"] < slots["night"]["clusters"]
    assert slots["morning"]["missing"][0]["activities"] == ["making breakfast"]
    assert slots["morning"]["classifiers"] == {}
    assert "classifiers were not compared" in slots["morning"]["cannot"][0]


@pytest.mark.parametrize("options", [(), ("--as-published",)])
def test_a_home_with_enough_appliances_gets_every_score(tmp_path, options):
    simulate_home(Plan("steady", 60, timezone=ZONE.key, step_s=60)).readings.write_parquet(
        file := tmp_path / "a.parquet"
    )
    scores = json.loads(run(file, "--json", *options))["slots"]["evening"]["classifiers"]
    assert list(scores) == ["svm", "mlp", "naive_bayes", "knn", "j48", "reptree"]
    measures = "accuracy precision recall f_measure false_positive_rate kappa roc_area prc_area unseen"
    assert list(scores["svm"]) == measures.split()
    assert f"{scores['svm']['kappa']:.{3 if options else 2}f}" in run(file, *options)


def test_the_terminal_tells_what_was_odd_missing_and_usual(mum):
    (mum.parent / "home.toml").write_text(
        '[activities]\nradio = "[bold]enjoying\\u001b the news"\nkettel = "x"'
    )
    said = run(mum)
    assert "Iron and oven at 03:10; never seen at night before." in said
    assert "No sign of making breakfast in the morning on Thursday 26 March" in said
    assert "100% of mornings  [bold]enjoying\N{REPLACEMENT CHARACTER} the news: radio" in said
    assert "not in the table: kettel." in said


def test_nothing_found_is_qualified_when_little_was_seen(tmp_path):
    frame = watts(uses())
    frame[: 20 * 1440].vstack(frame[-1440:]).write_csv(tmp_path / "gap.csv")
    said = run(tmp_path / "gap.csv")
    assert "Nothing was found. That does not show that all is well." in said
    assert "only 36% of the time could be judged" in said


def test_plain_assess_does_not_run_it(mum):
    code = (
        "import sys; from upandabout.cli.main import app; app(sys.argv[1:], standalone_mode=False); "
        "sys.exit(bool({'upandabout.patterns.table', 'sklearn'} & sys.modules.keys()))"
    )
    command = [sys.executable, "-c", code, "assess", mum, "--timezone", ZONE.key]
    assert subprocess.run(command, capture_output=True, check=False).returncode == 0
