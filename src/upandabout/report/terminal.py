"""Findings for a person at a terminal."""

import datetime as dt
from collections import defaultdict
from collections.abc import Sequence

from rich.cells import cell_len, set_cell_size
from rich.console import Console, Group
from rich.panel import Panel
from rich.table import Table

from upandabout.model.clock import HOUR, local_date
from upandabout.model.findings import Assessment, Day, Meter, Status, Use
from upandabout.model.phrases import capitalised, spoken_duration, spoken_moment, spoken_name
from upandabout.report.alert_kinds import LASTING
from upandabout.report.change_wording import KIND_MEANINGS, how_to_accept, told_changes
from upandabout.report.channel_summaries import recognitions
from upandabout.report.terminal_parts import Section, bullets, encodable, hanging_table, plain, print_sections
from upandabout.report.verdict import Tone, Verdict, verdict_on
from upandabout.report.wording import (
    DISCLAIMER,
    STATUS_MARKS,
    confidence_word,
    how_to_rename,
    printable,
    status_word,
    time_to_alert,
)

_DAYS_SHOWN = 14
_WIDEST_NAME = 26
_TONE_COLOURS: dict[Tone, str] = {"good": "green", "caution": "yellow", "alarm": "red", "neutral": "default"}
_STATUS_STYLES: dict[Status, str] = {"usual": "green", "uncertain": "yellow", "unusual": "bold red"}


def print_assessment(assessment: Assessment, console: Console, now: int) -> None:
    zone, standing = assessment.settings.zone, assessment.standing
    open_alerts = [
        f"{alert.message} (Raised at {spoken_moment(alert.raised_at, zone)}.)"
        for alert in sorted(assessment.alerts, key=lambda alert: alert.kind in LASTING)
        if alert.cleared_at is None
    ]
    sections: list[Section] = [
        ("Open alerts", bullets("!", open_alerts) or plain("None.")),
        ("Changes in routine", _open_changes(assessment)),
        ("The last two weeks", _day_table(assessment.days[-_DAYS_SHOWN:])),
        ("Recognised in the meter in those days", _recognised(assessment)),
        ("How long an alert takes", plain(f"{time_to_alert(standing)} {DISCLAIMER}")),
        ("Advice", bullets("-", standing.advice)),
    ]
    print_sections(_verdict_panel(assessment.home, verdict_on(assessment, now)), sections, console)


def print_uses(uses: Sequence[Use], zone: dt.tzinfo, console: Console, meters: Sequence[Meter] = ()) -> None:
    recognised = dict.fromkeys(use.channel for use in uses if use.meter)
    names = {name: printable(name) for name in {use.channel for use in uses}}
    width = min(_WIDEST_NAME, max(map(cell_len, names.values()), default=0))
    cells = {name: set_cell_size(shown, max(width, cell_len(shown))) for name, shown in names.items()}
    lines = [
        f"{dt.datetime.fromtimestamp(use.start, zone):%a %Y-%m-%d %H:%M}  {cells[use.channel]}  "
        f"{_length(use):>13}  {_confidence(use) if recognised else ''}{_meaning(use)}\n"
        for use in uses
    ]
    if renaming := how_to_rename(recognised):
        lines.append(f"\n{renaming}\n")
    # Rich's layout takes seconds over tens of thousands of lines, and a plain list needs none of it.
    console.file.write(encodable("".join(lines) or _no_uses(meters), console))


def _no_uses(meters: Sequence[Meter]) -> str:
    for meter in meters:
        if interval := meter.readings.interval_s:
            return (
                f"No uses were found: means of {spoken_duration(interval)} cannot tell appliances apart.\n"
                "They do show signs of life: see `upandabout assess`.\n"
            )
    return "No uses were found.\n"


def _confidence(use: Use) -> str:
    said = f"{use.confidence:4.0%} {confidence_word(use.confidence)}" if use.meter else "     by its plug"
    return f"{said:16}  "


def _length(use: Use) -> str:
    if use.hourly and use.end:
        return f"within {-(-(use.end - use.start) // HOUR)} h"
    return "still on" if use.end is None else spoken_duration(max(use.end - use.start, 60))


def _meaning(use: Use) -> str:
    meaning = "sign of life" if use.sign_of_life else "no sign of life" if use.by_hand else "automatic"
    return f"{meaning} (hourly)" if use.hourly else meaning


def _verdict_panel(home: str, verdict: Verdict) -> Panel:
    colour = _TONE_COLOURS[verdict.tone]
    lines = [
        (f"{verdict.symbol} {verdict.headline}", f"bold {colour}"),
        (verdict.out_of_date, "bold"),
        *((text, "bold" if kind == "action" else "") for kind, text in verdict.paragraphs),
        (verdict.readings_end, ""),
    ]
    body = Group(*(plain(line, style) for line, style in lines if line))
    return Panel(body, title=plain(home), title_align="left", border_style=colour)


def _open_changes(assessment: Assessment) -> Group | None:
    changes = [told for told in told_changes(assessment) if told.is_open]
    table = hanging_table(labels=1)
    for told in changes:
        kind = plain(told.change.kind.capitalize(), "yellow" if told.change.kind == "deviation" else "")
        table.add_row(kind, plain(f"{told.title}: {told.amounts}, {told.course}."))
    kinds = dict.fromkeys(told.change.kind for told in changes)
    meanings = (f"A {kind} is {KIND_MEANINGS[kind]}." for kind in kinds)
    return Group(table, plain(" ".join((*meanings, how_to_accept(assessment))))) if changes else None


def _day_table(days: Sequence[Day]) -> Table | None:
    table = hanging_table(labels=2)
    for day in days:
        table.add_row(
            f"{day.date:%a} {day.date.day:2} {day.date:%b} ",
            plain(
                f"{STATUS_MARKS[day.status].symbol} {status_word(day)} ", _STATUS_STYLES.get(day.status, "")
            ),
            plain(" ".join(day.reasons)),
        )
    return table if days else None


def _recognised(assessment: Assessment) -> Group | None:
    shown = {day.date for day in assessment.days[-_DAYS_SHOWN:]}
    confidences = defaultdict(list)
    for use in assessment.uses:
        if use.meter and local_date(use.start, assessment.settings.zone) in shown:
            confidences[use.channel].append(use.confidence)
    names = sorted(confidences, key=lambda name: -len(confidences[name]))
    lines = (f"{capitalised(spoken_name(name))}: {recognitions(confidences[name])}." for name in names)
    listed, renaming = bullets("-", lines), how_to_rename(names)
    return Group(listed, *([plain(renaming)] if renaming else [])) if listed else None
