"""`upandabout inspect`."""

import sys
from pathlib import Path

import click

from upandabout.cli.options import (
    PATH,
    config_option,
    home_option,
    json_option,
    reading_options,
    timezone_option,
)

_WHERE_IT_IS_LOOKED_FOR = "\0"


@click.command()
@click.argument("path", type=PATH)
@timezone_option
@json_option
@click.option(
    "--write-settings",
    is_flag=False,
    flag_value=_WHERE_IT_IS_LOOKED_FOR,
    metavar="[FILE]",
    help="Write a starter home.toml: to FILE, or else where assess will find it. Nothing is overwritten.",
)
@config_option
@home_option
@reading_options
def inspect(
    path: Path,
    as_json: bool,
    write_settings: str | None,
    config: Path | None,
    home: str | None,
    **settings: object,
) -> None:
    """Show what was understood of a file or a folder, before anything is judged.

    That is its format, span and clock; each channel's role, unit, step and coverage; and what was set aside.
    """
    from upandabout.cli.inspecting import inspect_homes

    starter = Path(write_settings) if write_settings and write_settings != _WHERE_IT_IS_LOOKED_FOR else None
    is_whole = inspect_homes(path, home, config, settings, as_json, write_settings is not None, starter)
    sys.exit(0 if is_whole else 1)
