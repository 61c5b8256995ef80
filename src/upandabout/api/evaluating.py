"""Comparing the methods on recordings."""

import datetime as dt
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from upandabout.api.arguments import AnyPath, checked_settings, home_in, path_or_frame
from upandabout.homes import read_home, require_usable
from upandabout.model.errors import InputError
from upandabout.model.readings import Recording
from upandabout.model.settings import Settings
from upandabout.readers.absences import read_absences
from upandabout.readers.finding import FoundHome, find_homes
from upandabout.study.bench.channels import with_channels
from upandabout.study.bench.detectors import as_detector
from upandabout.study.bench.evaluation import Evaluation
from upandabout.study.bench.plan import METHODS, TRIALS, Plan
from upandabout.study.bench.records import HomeRecord, NotApplicable
from upandabout.study.bench.running import run_home
from upandabout.study.bench.scoring import Comparison
from upandabout.study.scenarios import SCENARIOS


def _each(given: Any) -> tuple[Any, ...]:
    return tuple(given) if isinstance(given, list | tuple) else (given,)


def _by_name(sources: object, chosen: str | None) -> dict[str, object]:
    if isinstance(sources, Mapping):
        named = {str(name): home_in(source, chosen) for name, source in sources.items()}
    else:
        named = {}
        given = [home_in(each, chosen) if chosen else path_or_frame(each) for each in _each(sources)]
        homes = [home for each in given for home in (find_homes(each) if isinstance(each, Path) else [each])]
        for number, source in enumerate(homes, 1):
            name = source.name if isinstance(source, FoundHome) else f"home-{number}"
            if name in named:
                raise InputError(f"two homes are called {name!r}; give each once, or rename one")
            named[name] = source
    if not named:
        raise InputError("there is no recording to evaluate; give at least one")
    return named


def _read(
    name: str, source: object, config: Path | None, overrides: dict[str, object]
) -> tuple[Recording, Settings]:
    recording, settings = read_home(source, config, overrides)
    try:
        require_usable(recording, settings)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    return replace(recording, home=name), settings


def evaluate(
    sources: object,
    timezone: str | dt.tzinfo | None = None,
    *,
    scenarios: Iterable[str] = tuple(SCENARIOS),
    methods: Iterable[str] = METHODS,
    detectors: object = (),
    channels: Iterable[str] = (),
    absences: AnyPath | None = None,
    trials: int = TRIALS,
    seed: int = 0,
    curves: bool = False,
    home: str | None = None,
    config: AnyPath | None = None,
    progress: Callable[[float], None] = lambda share: None,
    **settings: object,
) -> Evaluation:
    """Compares the methods on one source as `assess` takes it, a list of them, or a dict of them by name.

    `detectors` are your own: functions of an `Observed`, or `Detector`s, both in `upandabout.study.bench`.
    `absences` is a CSV file of known ones. `settings` are the keys of `home.toml`.
    Raises `InputError`, whose message is one line for the user.
    """
    if settings.get("method") is not None:
        raise InputError("method is a setting of assess; choose among the methods with `methods`")
    scenarios, methods, channels = (
        (names,) if isinstance(names, str) else tuple(dict.fromkeys(names))
        for names in (scenarios, methods, channels)
    )
    plan = Plan(scenarios, methods, tuple(map(as_detector, _each(detectors))), trials, seed, curves)
    homes, overrides = _by_name(sources, home), checked_settings(timezone, settings)
    known = read_absences(Path(absences).expanduser(), list(homes)) if absences else {}
    records: list[HomeRecord] = []
    skipped: list[NotApplicable] = []

    def home_progress(place: int, share: float) -> None:
        progress((place + share) / len(homes))

    for place, (name, source) in enumerate(homes.items()):
        whole = _read(name, source, Path(config).expanduser() if config else None, overrides)
        found = run_home(
            *(with_channels(*whole, channels) if channels else whole),
            plan,
            known.get(name),
            partial(home_progress, place),
            whole=whole if channels else None,
        )
        if isinstance(found, HomeRecord):
            records.append(found)
        skipped += found.not_applicable if isinstance(found, HomeRecord) else [found]
    if not any(record.outcomes for record in records):
        cause = min(skipped, key=lambda each: each.what in METHODS)
        raise InputError(f"{cause.home}: no trial can be run; {cause.reason}")
    paths = tuple(source.path.absolute() for source in homes.values() if isinstance(source, FoundHome))
    return Evaluation(Comparison(plan, tuple(records), tuple(skipped)), paths)
