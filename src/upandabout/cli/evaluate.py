"""`upandabout evaluate`."""

import datetime as dt
from pathlib import Path
from typing import Any

import click

from upandabout.cli.console import progress_bar, tell
from upandabout.cli.options import (
    DATE,
    PATH,
    config_option,
    detector_option,
    home_option,
    json_option,
    reading_options,
    timezone_option,
)
from upandabout.model.errors import InputError


def _require_writable(report: Path | None, results: Path | None, homes: tuple[Path, ...]) -> None:
    """Before the work, which may take minutes."""
    from upandabout.readers.paths import is_folder
    from upandabout.report.saving import require_report_name
    from upandabout.study.bench.trials_file import require_trials_name

    if report:
        require_report_name(report)
    if results:
        require_trials_name(results, homes)
    for file in (report, results):
        if file and not is_folder(file.parent):
            raise InputError(f"{file}: there is no such folder; make it, or choose another place")


@click.command()
@click.argument("paths", metavar="PATH...", type=PATH, nargs=-1, required=True)
@timezone_option
@click.option("--scenario", "scenarios", metavar="NAME", multiple=True, help="Such as fall. Default: all.")
@click.option("--method", "methods", metavar="NAME", multiple=True, help="Such as gmm. Default: all.")
@click.option("--channel", "channels", metavar="NAME", multiple=True, help="Use only these. Default: all.")
@click.option("--detector-from", metavar="FILE.py:NAME", multiple=True, help="Add your own; or MODULE:NAME.")
@click.option("--absences", type=PATH, metavar="FILE.csv", help="When the homes were known to be empty.")
@click.option("--trials", type=int, help="For each home and scenario. Default: 20.")
@click.option("--seed", type=int, help="Chooses the trials. Default: 0.")
@click.option("--train-until", type=DATE, metavar="DATE", help="The first day that is scored.")
@click.option("--curves", is_flag=True, help="Sweep each method's setting, for --json.")
@click.option("--report", type=PATH, metavar="FILE.html", help="Also write a page with the curves.")
@click.option("--results", type=PATH, metavar="FILE.csv", help="Also write each trial's result.")
@json_option
@config_option
@home_option
@reading_options
@detector_option
def evaluate(
    paths: tuple[Path, ...],
    detector_from: tuple[str, ...],
    train_until: dt.datetime | None,
    curves: bool,
    report: Path | None,
    results: Path | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Compare the methods: lay changes over recordings, and replay them without looking ahead.

    A PATH is a file of readings, or a folder of them. An option that takes a NAME may be
    given several times.
    """
    from rich.console import Console

    from upandabout.api import evaluating
    from upandabout.study.bench.loading import load_detector
    from upandabout.study.bench.tables import comparison_json
    from upandabout.study.bench.terminal import print_comparison

    _require_writable(report, results, paths)
    with progress_bar("Replaying") as progress:
        evaluation = evaluating.evaluate(
            paths,
            detectors=[*map(load_detector, detector_from)],
            curves=curves or bool(report),
            progress=progress,
            train_until=train_until and train_until.date(),
            **{name: value for name, value in options.items() if value not in (None, ())},
        )
    comparison = evaluation.comparison
    tell(f"{record.home}: {note}" for record in comparison.records for note in record.notes)
    try:
        if report:
            evaluation.write_report(report)
        if results:
            evaluation.write_trials(results)
    finally:
        if as_json:
            print(comparison_json(comparison), flush=True)
        else:
            print_comparison(comparison, Console())
    tell(
        f"The {what} is in {file}" for what, file in (("page", report), ("table of trials", results)) if file
    )
