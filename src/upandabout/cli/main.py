"""The `upandabout` command. The work is imported only once it is asked for, so that help is quick."""

import sys

import typer

from upandabout.cli import options
from upandabout.cli.console import tell
from upandabout.model.errors import InputError

app = typer.Typer(
    help="Tells from a home's electricity readings whether someone living alone is up and about as usual.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


@app.command()
def assess(
    paths: options.Paths,
    timezone: options.Timezone = None,
    report: options.Report = None,
    as_json: options.AsJson = False,
    config: options.Config = None,
    false_alarms_per_month: options.FalseAlarms = None,
    longest_silence_hours: options.LongestSilence = None,
    detector: options.DetectorChoice = None,
    method: options.MethodChoice = None,
    train_until: options.TrainUntil = None,
    window_hours: options.WindowHours = None,
    c0: options.C0 = None,
    c1: options.C1 = None,
    threshold: options.Threshold = None,
) -> None:
    """Say how things stand in each home, with its alerts and its days."""
    from upandabout.cli.running import assess_homes

    overrides = {
        "timezone": timezone,
        "false_alarms_per_month": false_alarms_per_month,
        "longest_silence_hours": longest_silence_hours,
        "detector": detector,
        "method": method,
        "train_until": train_until and train_until.date(),
        "window_hours": window_hours,
        "c0": c0,
        "c1": c1,
        "threshold": threshold,
    }
    if not assess_homes(paths, config, overrides, as_json, report):
        raise typer.Exit(1)


@app.command()
def events(
    path: options.OnePath,
    timezone: options.Timezone = None,
    as_json: options.AsJson = False,
    everything: options.Everything = False,
    config: options.Config = None,
    detector: options.DetectorChoice = None,
) -> None:
    """List each use of a hand-operated appliance."""
    from upandabout.cli.running import list_uses

    list_uses(path, config, {"timezone": timezone, "detector": detector}, as_json, everything)


def main() -> None:
    try:
        app(prog_name="upandabout")
    except InputError as error:
        tell([f"upandabout: {error}"])
        sys.exit(1)
