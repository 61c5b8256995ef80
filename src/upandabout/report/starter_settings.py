"""A first `home.toml` for a home that was inspected."""

import json
import os
from pathlib import Path

from upandabout.model.errors import InputError
from upandabout.model.settings import Settings
from upandabout.report.inspection import InspectedChannel, Inspection
from upandabout.report.wording import printable

_EXAMPLES = """
# A holiday, with both days included:
# [[away]]
# start = 2026-08-01
# end = 2026-08-14

# A carer's visits, whose uses are no sign of the resident:
# [[visits]]
# days = ["mon", "thu"]
# start = "08:00"
# end = "09:00"
"""


def starter_settings(inspection: Inspection, settings: Settings) -> str:
    """Guesses are comments: a role that is set is no longer checked against the channel's behaviour."""
    chosen = {key: getattr(settings, key) for key in ("timezone", "unit", "date_order", "stamps_mark")}
    lines = [
        "# To change something, remove the # before its line.",
        *(f"{key} = {_quoted(value)}" for key, value in chosen.items() if value),
        f"# false_alarms_per_month = {settings.false_alarms_per_month}",
        "",
        "# A role is hand-operated (a kettle), automatic (a fridge), mains (the whole house) or ignored.",
        *(line for channel in inspection.channels for line in _channel(channel)),
    ]
    return "\n".join(lines) + "\n" + _EXAMPLES


def _channel(channel: InspectedChannel) -> list[str]:
    assumed = [
        measure.unit.split()[0].rstrip(",") for measure in channel.measures if measure.basis == "assumed"
    ]
    return [
        "",
        f"[channels.{_quoted(channel.name)}]",
        f"# role = {_quoted(channel.role or 'hand-operated')}  # {printable(channel.role_reason)}",
        *(f"# unit = {_quoted(unit)}  # assumed" for unit in assumed[:1]),
    ]


def _quoted(text: str) -> str:
    """For printable text, JSON's escapes are TOML's too."""
    return json.dumps(text, ensure_ascii=False)


def require_new(file: Path) -> None:
    if os.path.lexists(file):
        raise InputError(f"{file}: is there already, and is kept as it is; edit it, or give another name")


def write_new_privately(file: Path, text: str) -> None:
    """It will say when the home is empty, so only its owner may read it."""
    try:
        with open(file, "x", encoding="utf-8", opener=lambda path, flags: os.open(path, flags, 0o600)) as out:
            out.write(text)
    except OSError as error:
        raise InputError(f"{file}: cannot be written ({error.strerror}); choose another place") from None
