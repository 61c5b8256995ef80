"""Tells gas from electricity, which suppliers head alike. A boiler on a timer is no sign of life."""

import re
from collections.abc import Iterable

from upandabout.readers import energy_names
from upandabout.readers.names import VALUE_NAMES, channel_name
from upandabout.readers.refusals import NotReadingsError, refusal
from upandabout.readers.tables.table import TableFormat

CURE = "download the electricity meter's readings"


class GasError(NotReadingsError):
    """Even as CSV, such a file is passed over in a folder."""


def require_electricity(place: object, name: str, header: Iterable[str], table_format: TableFormat) -> None:
    """`name` is the file's or the sheet's."""
    headings = [table_format.heading(cell) for cell in header]
    readings = [heading for heading in headings if heading.is_reading]
    is_labelled = any(heading.meaning == "label" for heading in headings)
    if not readings and not is_labelled and any(energy_names.GAS.search(one.name) for one in headings):
        raise refusal(place, f"holds gas, not electricity; {CURE}", GasError)
    words = channel_name(re.sub(r"(?<=[a-z])(?=[A-Z])|\d+", " ", name))
    is_named_gas = energy_names.GAS.search(words) and not re.search(
        "ele[ck]|strom|stroom|british_?gas", words
    )
    is_unnamed = all(one.name in VALUE_NAMES for one in readings)
    if is_named_gas and readings and is_unnamed and not is_labelled:
        raise refusal(place, f"is gas, by its name; {CURE}, or rename it if it is electricity", GasError)
