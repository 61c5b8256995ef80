"""What `inspect` does once its options are known."""

from collections.abc import Mapping
from pathlib import Path

from upandabout.cli.console import progress_bar, tell
from upandabout.cli.running import for_each_home, homes_in
from upandabout.homes import inspect_home, settings_of
from upandabout.model.errors import InputError
from upandabout.readers.finding import FoundHome
from upandabout.readers.home_toml import own_settings_file
from upandabout.report.inspection import Inspection
from upandabout.report.inspection_output import inspection_json, print_inspection
from upandabout.report.starter_settings import require_new, starter_settings, write_new_privately


def inspect_homes(
    path: Path,
    name: str | None,
    config: Path | None,
    overrides: Mapping[str, object],
    as_json: bool,
    wants_starter: bool,
    starter: Path | None,
) -> bool:
    """Whether every home could be read. Without `starter`, settings go where they are looked for."""
    homes, is_whole = homes_in([path], name)
    if starter and len(homes) > 1:
        raise InputError(f"{starter}: settings are one home's, and {path} holds several; choose with --home")

    def inspect(home: FoundHome, file: Path | None) -> None:
        target = starter or own_settings_file(home)
        if wants_starter:
            # A new file would be found first, and hide the holidays in the old one.
            require_new(file if file and not starter else target)
            settings = settings_of(home, file, overrides)
        with progress_bar(f"Reading {home.name}") as progress:
            inspection = inspect_home(home, file, overrides, progress)
        _print(inspection, as_json, is_first=home is homes[0])
        if wants_starter:
            write_new_privately(target, starter_settings(inspection, settings))
            tell([f"Starter settings are in {target}"])

    return for_each_home(homes, config, inspect) and is_whole


def _print(inspection: Inspection, as_json: bool, is_first: bool) -> None:
    if as_json:
        print(inspection_json(inspection), flush=True)
        return
    from rich.console import Console

    print(end="" if is_first else "\n")
    print_inspection(inspection, Console())
