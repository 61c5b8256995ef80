"""The `upandabout` command. The work is imported only once it is asked for, so that help is quick.

Options that are settings have no default here: home.toml decides, and then `Settings`.
"""

import datetime as dt
import gc
import os
import sys
from pathlib import Path
from typing import get_args

import click

from upandabout.cli.console import tell
from upandabout.cli.evaluate import evaluate
from upandabout.cli.inspect import inspect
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
from upandabout.cli.patterns import patterns
from upandabout.cli.serve import serve
from upandabout.cli.simulate import simulate
from upandabout.cli.upkeep import backup, restore, token
from upandabout.model.errors import InputError
from upandabout.model.settings import Method, Settings


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="upandabout")
def app() -> None:
    """Tells from a home's electricity readings whether someone living alone is up and about as usual."""


@app.command()
@click.argument("paths", metavar="PATH...", type=PATH, nargs=-1, required=True)
@timezone_option
@click.option("--report", type=PATH, metavar="FILE.html", help="Also write a page to read or print.")
@click.option("--summary", type=PATH, metavar="FILE.html", help="Also write one page to take to a doctor.")
@json_option
@config_option
@home_option
@reading_options
@click.option(
    "--accept-routine",
    type=DATE,
    metavar="DATE",
    multiple=True,
    help="Take the routine on that day for the new one, in this run only. "
    "To make it last, set routine_accepted in home.toml.",
)
@click.option(
    "--false-alarms-per-month",
    type=float,
    help=f"How many to put up with; more means sooner alerts. Default: {Settings.false_alarms_per_month}.",
)
@click.option("--longest-silence-hours", type=float, help="Alert after this long, whatever the routine.")
@detector_option
@click.option("--method", type=click.Choice(get_args(Method)), help="Score the days as a paper does.")
@click.option("--train-until", type=DATE, metavar="DATE", help="The first day a paper scores.")
@click.option("--window-hours", type=int, help=f"The length of a window. Default: {Settings.window_hours}.")
@click.option("--c0", type=float, help=f"A paper's certainty in a use. Default: {Settings.c0}.")
@click.option("--c1", type=float, help=f"A paper's certainty in the lack of one. Default: {Settings.c1}.")
@click.option(
    "--threshold", type=float, help=f"A less plausible day is unusual. Default: {Settings.threshold}."
)
def assess(
    paths: tuple[Path, ...],
    report: Path | None,
    summary: Path | None,
    as_json: bool,
    config: Path | None,
    home: str | None,
    accept_routine: tuple[dt.datetime, ...],
    train_until: dt.datetime | None,
    **settings: object,
) -> None:
    """Say how things stand in each home, with its alerts and its days.

    A PATH is a file of readings or a folder of them; `upandabout inspect` shows how it is understood.
    """
    from upandabout.cli.running import assess_homes
    from upandabout.report.page_files import PageFiles

    settings["train_until"] = train_until and train_until.date()
    accepted = [moment.date() for moment in accept_routine]
    pages = PageFiles(report, summary)
    sys.exit(0 if assess_homes(paths, home, config, settings, as_json, pages, accepted) else 1)


@app.command()
@click.argument("path", type=PATH)
@timezone_option
@json_option
@click.option("--all", "everything", is_flag=True, help="Also list the cycles of fridges and the like.")
@config_option
@home_option
@reading_options
@detector_option
def events(
    path: Path, as_json: bool, everything: bool, config: Path | None, home: str | None, **settings: object
) -> None:
    """List each use of a hand-operated appliance."""
    from upandabout.cli.running import list_uses

    list_uses(path, home, config, settings, as_json, everything)


app.add_command(inspect)
app.add_command(patterns)
app.add_command(simulate)
app.add_command(evaluate)
app.add_command(serve)
app.add_command(token)
app.add_command(backup)
app.add_command(restore)


def main() -> None:
    # The matrices are small, so BLAS threads only compete with the parser's; and imports make no garbage.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(100_000)
    try:
        app(prog_name="upandabout")
    except InputError as error:
        tell([f"upandabout: {error}"])
        sys.exit(1)
    finally:
        gc.freeze()  # Spares the exit a last walk over every object.
