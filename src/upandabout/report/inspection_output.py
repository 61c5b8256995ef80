"""An inspection as a line of JSON, or for a person at a terminal."""

import json
import math
from collections import defaultdict
from typing import TYPE_CHECKING

from upandabout.model.account import SetAside
from upandabout.model.phrases import spoken_count, spoken_duration, spoken_step
from upandabout.model.settings import find_zone
from upandabout.report.inspection import InspectedChannel, Inspection
from upandabout.report.json_lines import json_number, json_time
from upandabout.report.wording import full_moment

if TYPE_CHECKING:
    from rich.console import Console

_MOST_SET_ASIDE_SHOWN = 60
_NUMBERS = ("Readings", "Seen")


def inspection_json(inspection: Inspection) -> str:
    zone = find_zone(inspection.timezone)
    return json.dumps(
        {
            "home": inspection.home,
            "format": ", ".join(inspection.formats),
            "clock": "; ".join(inspection.clocks),
            "timezone": inspection.timezone,
            "start": json_time(inspection.start, zone),
            "end": json_time(inspection.end, zone),
            "channels": [
                {
                    "name": channel.name,
                    "role": channel.role,
                    "role_reason": channel.role_reason,
                    "units": [measure._asdict() for measure in channel.measures],
                    "readings": channel.readings,
                    "step_seconds": channel.step_s,
                    "means": channel.are_means,
                    "coverage": json_number(channel.coverage, places=4),
                }
                for channel in inspection.channels
            ],
            "set_aside": [entry._asdict() for entry in inspection.set_aside],
            "notes": inspection.notes,
        }
    )


def print_inspection(inspection: Inspection, console: "Console") -> None:
    from rich.console import Group
    from rich.table import Table

    from upandabout.report.terminal_parts import bullets, hanging_table, plain, print_sections

    zone = find_zone(inspection.timezone)
    span = f"{full_moment(inspection.start, zone)} to {full_moment(inspection.end, zone)}"
    facts = hanging_table(labels=1)
    for label, fact in {
        "Format": ", ".join(inspection.formats),
        "Span": f"{span} ({spoken_duration(inspection.end - inspection.start)})",
        "Stamps": "; ".join(inspection.clocks),
        "Home's clock": inspection.timezone,
    }.items():
        facts.add_row(plain(label, "dim"), plain(fact))
    channels = Table(box=None, pad_edge=False, header_style="dim")
    for heading in ("Name", "Role", "Unit", "Step", "Readings", "Seen"):
        channels.add_column(heading, overflow="fold", justify="right" if heading in _NUMBERS else "left")
    for channel in inspection.channels:
        channels.add_row(*map(plain, _row(channel)))
    set_aside = list(map(_spoken, inspection.set_aside[:_MOST_SET_ASIDE_SHOWN]))
    if more := len(inspection.set_aside) - len(set_aside):
        set_aside.append(f"{more:,} more, which --json lists")
    print_sections(
        Group(plain(inspection.home, "bold"), facts),
        [
            ("Channels", channels),
            ("Why those roles", bullets("-", _reasons(inspection))),
            ("Set aside", bullets("-", set_aside) or plain("Nothing.")),
            ("Notes", bullets("-", inspection.notes)),
        ],
        console,
    )


def _row(channel: InspectedChannel) -> list[str]:
    units = [unit if basis == "in the file" else f"{unit} ({basis})" for unit, basis in channel.measures]
    return [
        channel.name,
        channel.role or "not known",
        "; ".join(units) or "switch-ons",
        "on change" * channel.on_change if channel.step_s is None else spoken_step(channel.step_s),
        f"{channel.readings:,}",
        f"{math.floor(100 * channel.coverage + 0.01)}%",  # So that 100% is not claimed with a gap.
    ]


def _reasons(inspection: Inspection) -> list[str]:
    names = defaultdict(list)
    for channel in inspection.channels:
        names[channel.role_reason].append(channel.name)
    return [f"{', '.join(own)}: {reason}" for reason, own in names.items()]


def _spoken(entry: SetAside) -> str:
    rows = "" if entry.rows is None else spoken_count(entry.rows, "row")
    return f"{' of '.join(filter(None, (rows, entry.what)))}: {entry.reason}"
