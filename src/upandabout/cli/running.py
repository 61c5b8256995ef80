"""What the commands do once their options are known."""

import datetime as dt
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

from upandabout.cli.console import progress_bar, tell
from upandabout.homes import assess_home
from upandabout.model.clock import local_date
from upandabout.model.errors import InputError
from upandabout.model.findings import Assessment
from upandabout.readers.finding import FoundHome, find_homes
from upandabout.readers.home_toml import (
    find_settings_file,
    load_settings,
    own_settings_file,
    shared_by_several,
)
from upandabout.readers.sources import one_home
from upandabout.report.change_wording import accepted_setting
from upandabout.report.json_lines import assessment_json, use_json
from upandabout.report.page_files import PageFiles

_NONE_RECOGNISED = (
    "No appliance was recognised in the whole-house meter. That takes a reading at least every minute; "
    "`upandabout assess` needs only one an hour."
)


def assessed(home: FoundHome, config: Path | None, overrides: Mapping[str, object]) -> Assessment:
    with progress_bar(f"Reading {home.name}") as progress:
        assessment = assess_home(home, config, overrides, progress)
    tell(f"{assessment.home}: {note}" for note in assessment.notes)
    return assessment


def _print(assessment: Assessment, as_json: bool, now: int) -> None:
    if as_json:
        print(assessment_json(assessment), flush=True)
    else:
        from rich.console import Console

        from upandabout.report.terminal import print_assessment

        print_assessment(assessment, Console(), now)


def _show(assessment: Assessment, as_json: bool, pages: PageFiles) -> None:
    now = int(time.time())
    # A closed pipe must not cost the report, nor a full disk the verdict.
    try:
        pages.write(assessment, now)
    finally:
        _print(assessment, as_json, now)
    tell(f"The {name} is in {file}" for name, file in pages.wanted.items())


def _is_personal(config: Path, overrides: Mapping[str, object]) -> bool:
    settings = load_settings(config, overrides, usual_zone="UTC")
    return bool(settings.away or settings.visits or settings.routine_accepted)


def _accepting(
    dates: Sequence[dt.date], settings_file: Path | None, overrides: Mapping[str, object]
) -> Mapping[str, object]:
    """The dates join the file's, or changes that were accepted long ago would open again."""
    if not dates:
        return overrides
    kept = load_settings(settings_file, overrides, usual_zone="UTC").routine_accepted if settings_file else ()
    return {**overrides, "routine_accepted": tuple(sorted({*kept, *dates}))}


def _on_accepting(dates: Sequence[dt.date], assessment: Assessment) -> Iterator[str]:
    zone = assessment.settings.zone
    first, last = (local_date(at, zone) for at in (assessment.start, assessment.end))
    for date in dates:
        if not first <= date <= last:
            yield f"--accept-routine {date} has no effect: the readings run from {first} to {last}."
    if dates:
        setting = accepted_setting(assessment.settings.routine_accepted)
        yield f"--accept-routine holds for this run. To make it last, put {setting} at the top of home.toml."


def homes_in(paths: Sequence[Path], name: str | None) -> tuple[list[FoundHome], bool]:
    """Also whether every path could be looked into. One that cannot does not stop the others."""
    homes, is_whole = [], True
    for path in paths:
        try:
            homes += [one_home(path, name)] if name else find_homes(path)
        except InputError as error:
            tell([f"upandabout: {error}"])
            is_whole = False
    return homes, is_whole


def for_each_home(
    homes: Sequence[FoundHome], config: Path | None, work: Callable[[FoundHome, Path | None], None]
) -> bool:
    """Whether it could be done for all. `work` gets a home and its settings file."""
    beside = Counter(own_settings_file(home).parent for home in homes)
    failures = 0
    for home in homes:
        try:
            file = config or find_settings_file(home)
            if file and not config and file.name == "home.toml" and beside[file.parent] > 1:
                raise shared_by_several(home, file)
            work(home, file)
        except InputError as error:
            tell([f"upandabout: {error}"])
            failures += 1
    return not failures


def assess_homes(
    paths: Sequence[Path],
    name: str | None,
    config: Path | None,
    overrides: Mapping[str, object],
    as_json: bool,
    pages: PageFiles,
    accepted: Sequence[dt.date],
) -> bool:
    """Whether every home could be assessed."""
    pages.require_fit(paths, config)
    homes, is_whole = homes_in(paths, name)
    pages.require_fit([home.path for home in homes], config)
    if accepted and len(homes) > 1:
        raise InputError(f"--accept-routine is about one home, and {len(homes)} were given; give one")
    if config and len(homes) > 1 and _is_personal(config, overrides):
        raise InputError(
            f"{config}: away periods, visits and accepted routines belong to one home; assess that home alone"
        )

    def assess(home: FoundHome, file: Path | None) -> None:
        assessment = assessed(home, file, _accepting(accepted, file, overrides))
        tell(_on_accepting(accepted, assessment))
        _show(assessment, as_json, pages)

    return for_each_home(homes, config, assess) and is_whole


def list_uses(
    path: Path,
    name: str | None,
    config: Path | None,
    overrides: Mapping[str, object],
    as_json: bool,
    everything: bool,
) -> None:
    assessment = assessed(one_home(path, name), config, {**overrides, "method": "default"})
    zone = assessment.settings.zone
    uses = [use for use in assessment.uses if everything or use.by_hand]
    if not uses:
        if assessment.meters and as_json:
            tell([_NONE_RECOGNISED])
        tell(assessment.standing.advice)
    if as_json:
        sys.stdout.writelines(f"{use_json(use, zone)}\n" for use in uses)
    else:
        from rich.console import Console

        from upandabout.report.terminal import print_uses

        print_uses(uses, zone, Console(), assessment.meters)
