"""The options that commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, get_args

import click

from upandabout.model.settings import DateOrder, Detector, Settings, StampsMark, Unit

# Unchecked, because the readers explain what is wrong with a path and go on to the next home.
PATH = click.Path(path_type=Path, readable=False)
DATE = click.DateTime(["%Y-%m-%d"])
timezone_option = click.option("--timezone", metavar="ZONE", help="The home's, such as Europe/London.")
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object per line.")
config_option = click.option("--config", type=PATH, metavar="FILE", help="Settings, in place of home.toml.")
home_option = click.option("--home", metavar="NAME", help="Which home, where a path holds several.")
detector_option = click.option(
    "--detector",
    type=click.Choice(get_args(Detector)),
    help=f"How switch-ons are found. Default: {Settings.detector}.",
)


def reading_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """For what a file leaves unsaid."""
    for name, choices, text in (
        ("--stamps-mark", StampsMark, "Which end of its interval a meter's reading is stamped with."),
        ("--date-order", DateOrder, "For dates such as 01/02/2026."),
        ("--unit", Unit, "Of the values for which the file names none."),
    ):
        choice = click.Choice(get_args(choices), case_sensitive=False)
        command = click.option(name, type=choice, metavar="|".join(get_args(choices)), help=text)(command)
    return command
