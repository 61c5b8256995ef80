"""Tells gas from electricity, which suppliers head alike. A boiler on a timer is no sign of life."""

import re
from collections.abc import Sequence

from upandabout.readers import energy_names
from upandabout.readers.names import VALUE_NAMES, channel_name
from upandabout.readers.refusals import GasError, quoted, refusal
from upandabout.readers.tables.table import Table, TableFormat

CURE = "download the electricity meter's readings"
_IN_A_TITLE = re.compile(
    r"(?i)(?<!british )\bgas\W*(consumption|usage|meter|readings?|verbr)"
    r"|(fuel|service|type)\W+(natural )?gas\b"
)
_ELECTRICITY = re.compile("(?i)ele[ck]|strom|stroom")


def require_electricity(place: object, name: str, header: Sequence[str], table_format: TableFormat) -> None:
    """`name` is the file's or the sheet's."""
    headings = [table_format.heading(cell) for cell in header]
    readings = [heading for heading in headings if heading.is_reading]
    is_labelled = any(heading.meaning == "label" for heading in headings)
    if not readings and not is_labelled and any(energy_names.GAS.search(one.name) for one in headings):
        raise refusal(place, f"holds gas, not electricity; {CURE}", GasError)
    words = channel_name(re.sub(r"(?<=[a-z])(?=[A-Z])|\d+", " ", name))
    is_named_gas = energy_names.GAS.search(words) and not (
        _ELECTRICITY.search(words) or "british_gas" in words
    )
    says_electricity = any(map(_ELECTRICITY.search, header))
    is_unnamed = all(one.name in VALUE_NAMES for one in readings) and not says_electricity
    if is_named_gas and readings and is_unnamed and not is_labelled:
        raise refusal(place, f"is gas, by its name; {CURE}, or rename it if it is electricity", GasError)


def require_no_gas_in_titles(table: Table) -> None:
    title = next(filter(_IN_A_TITLE.search, table.titles), None)
    if title and not any(map(_ELECTRICITY.search, table.titles)):
        raise refusal(table.source, f"is gas, by its title {quoted(title)}; {CURE}", GasError)
