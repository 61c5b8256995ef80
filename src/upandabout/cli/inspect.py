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


@click.command()
@click.argument("path", type=PATH)
@timezone_option
@json_option
@click.option("--write-settings", is_flag=True, help="Write a starter home.toml where assess will find it.")
@click.option("--out", type=PATH, metavar="FILE.toml", help="Write it there instead. Nothing is overwritten.")
@config_option
@home_option
@reading_options
def inspect(
    path: Path,
    as_json: bool,
    write_settings: bool,
    out: Path | None,
    config: Path | None,
    home: str | None,
    **settings: object,
) -> None:
    """Show what was understood of a file or a folder, before anything is judged.

    That is its format, span and clock; each channel's role, unit, step and coverage; and what was set aside.
    """
    from upandabout.cli.inspecting import inspect_homes

    is_whole = inspect_homes(path, home, config, settings, as_json, write_settings or bool(out), out)
    sys.exit(0 if is_whole else 1)
