"""`upandabout patterns`."""

import datetime as dt
from pathlib import Path

import click

from upandabout.cli.console import tell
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
from upandabout.patterns.options import SUPPORT, THRESHOLD, Options


@click.command()
@click.argument("path", type=PATH)
@timezone_option
@click.option(
    "--as-published", is_flag=True, help="The paper's way: every appliance, and support in minutes."
)
@click.option(
    "--support", type=float, help=f"The share of days that makes a pattern usual. Default: {SUPPORT}."
)
@click.option(
    "--threshold", type=float, default=THRESHOLD, help=f"A higher score is an outlier. Default: {THRESHOLD}."
)
@click.option("--train-until", type=DATE, metavar="DATE", help="Fit before that day, and score from it on.")
@json_option
@config_option
@home_option
@reading_options
@detector_option
def patterns(
    path: Path,
    as_published: bool,
    support: float | None,
    threshold: float,
    train_until: dt.datetime | None,
    as_json: bool,
    config: Path | None,
    home: str | None,
    **settings: object,
) -> None:
    """Find what is usually done together in each part of the day, and what was odd or missing.

    PATH is a file of readings, or a folder of them. Give your own labels for activities under
    [activities] in home.toml.
    """
    options = Options(as_published, support, threshold, train_until.date() if train_until else None)

    from upandabout.cli.running import assessed
    from upandabout.patterns.analysis import analyse
    from upandabout.readers.sources import one_home

    analysis = analyse(assessed(one_home(path, home), config, {**settings, "method": "default"}), options)
    if as_json:
        from upandabout.report.patterns_json import patterns_json

        tell(f"{analysis.assessment.home}: {note}" for note in (*analysis.doubts, *analysis.notes))
        print(patterns_json(analysis), flush=True)
    else:
        from rich.console import Console

        from upandabout.report.patterns_terminal import print_patterns

        print_patterns(analysis, Console())
