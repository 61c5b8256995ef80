"""Simulating a home, or laying a scenario over a real one."""

import datetime as dt
import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from upandabout.api.arguments import AnyPath, home_in
from upandabout.homes import read_home
from upandabout.model.errors import InputError
from upandabout.readers.finding import FoundHome
from upandabout.readers.home_toml import find_settings_file
from upandabout.study.scenarios.applying import find_scenario
from upandabout.study.simulate import Plan, Simulation, simulate_home
from upandabout.study.simulate.altering import alter_recording
from upandabout.study.simulate.plan import Form, require_seed

_BEFORE_THE_END = re.compile(r"(\d{1,5})([hd])")


def _moment(name: str, value: object) -> dt.datetime:
    if isinstance(value, dt.date | str):
        try:
            moment = value if isinstance(value, dt.datetime) else dt.datetime.fromisoformat(str(value))
            if dt.MINYEAR < moment.year < dt.MAXYEAR:
                return moment
        except ValueError:
            pass
    also = {"start": ", or how long before the end, such as 26h or 14d", "until": ", or now"}.get(name, "")
    raise InputError(f"{name} is {value!r}; give a date such as 2026-03-01 or 2026-03-01T14:30{also}")


def _start(value: object) -> dt.datetime | dt.timedelta | None:
    if isinstance(value, str) and (ago := _BEFORE_THE_END.fullmatch(value)):
        return dt.timedelta(hours=int(ago[1]) * (24 if ago[2] == "d" else 1))
    return value if value is None or isinstance(value, dt.timedelta) else _moment("start", value)


def _names(plugs: object) -> tuple[str, ...]:
    names = plugs.split(",") if isinstance(plugs, str) else plugs if isinstance(plugs, Iterable) else [plugs]
    return tuple(str(name).strip() for name in names)


def plan_from(options: dict[str, Any]) -> Plan:
    """From the keywords of `simulate`, in which dates may be text and None means "not given"."""
    readers: dict[str, Callable[[Any], Any]] = {
        "first_day": lambda value: _moment("first_day", value).date(),
        "until": lambda value: dt.datetime.now(dt.UTC) if value == "now" else _moment("until", value),
        "timezone": str,
        "plugs": _names,
        "start": _start,
    }
    given = {key: value for key, value in options.items() if value is not None}
    return Plan(**given | {key: read(given[key]) for key, read in readers.items() if key in given})


def simulate(
    resident: str | None = None,
    *,
    days: int | None = None,
    first_day: dt.date | str | None = None,
    until: dt.datetime | str | None = None,
    timezone: str | dt.tzinfo | None = None,
    form: Form | None = None,
    plugs: Iterable[str] | None = None,
    step_s: int | None = None,
    holidays: int | None = None,
    outages: int | None = None,
    declare: bool | None = None,
    seed: int = 0,
    scenario: str | None = None,
    start: dt.date | dt.timedelta | str | None = None,
    source: object = None,
    home: str | None = None,
    config: AnyPath | None = None,
) -> Simulation:
    """A seeded home and the truth about it: by default, six months of a steady resident's plugs.

    With a `source` (a file, a folder or a frame), the `scenario` is laid over that recording instead.
    Raises `InputError`, whose message is one line for the user.
    """
    made_up = {
        "resident": resident,
        "days": days,
        "first_day": first_day,
        "until": until,
        "form": form,
        "plugs": plugs,
        "step_s": step_s,
        "holidays": holidays,
        "outages": outages,
        "declare": declare,
    }
    if source is None:
        if config is not None or home is not None:
            raise InputError("a settings file or a home is named without a recording; give both, or neither")
        shared = {"timezone": timezone, "seed": seed, "scenario": scenario, "start": start}
        return simulate_home(plan_from({**made_up, **shared}))

    if needless := [key for key, value in made_up.items() if value is not None]:
        raise InputError(f"{needless[0]} is for a simulated home; leave it out, or leave out the recording")
    if scenario is None:
        raise InputError("a recording is given without a scenario to lay over it; name one")
    find_scenario(scenario)
    require_seed(seed)
    begins, source = _start(start), home_in(source, home)
    file = Path(config).expanduser() if config else None
    recording, settings = read_home(source, file, {"timezone": timezone and str(timezone)})
    file = file or (find_settings_file(source) if isinstance(source, FoundHome) else None)
    text = file.read_text(encoding="utf-8-sig") if file else ""
    return alter_recording(recording, settings, text, scenario, begins, seed)
