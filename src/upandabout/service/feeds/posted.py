"""Readings that are posted as JSON."""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import Annotated, NotRequired

from pydantic import (
    AwareDatetime,
    ConfigDict,
    Field,
    SkipValidation,
    StrictBool,
    TypeAdapter,
    ValidationError,
    WithJsonSchema,
    with_config,
)
from pydantic_core import from_json
from typing_extensions import TypedDict

from upandabout.model.clock import HOUR, MINUTE
from upandabout.model.errors import InputError
from upandabout.service.changes import explained
from upandabout.service.context import Context
from upandabout.service.intake import LONGEST_NAME, MOST_CHANNELS, Batch, Receipt, accept
from upandabout.service.reports import Report, reports_of

MOST_READINGS = 100_000
_MOST_PUNCTUATION = 8 * MOST_READINGS
_Number = Annotated[float, Field(strict=True, allow_inf_nan=False, ge=-1e12, le=1e12)]
_Time = Annotated[
    AwareDatetime, WithJsonSchema({"anyOf": [{"type": "string", "format": "date-time"}, {"type": "number"}]})
]


# Typed dicts are several times cheaper than models, which tells in a large batch.
@with_config(ConfigDict(extra="forbid"))
class Reading(TypedDict):
    """Gives at least one of `watts`, `energy_kwh`, `relay` and `interval_kwh`. Null is a thing not said."""

    channel: Annotated[str, Field(max_length=LONGEST_NAME, description="`mains` is the whole house.")]
    time: NotRequired[
        Annotated[
            _Time | None,
            Field(
                description="ISO 8601 with an offset, or seconds since 1970. Without one, it is now. "
                "An interval is stamped with its start.",
            ),
        ]
    ]
    watts: NotRequired[Annotated[_Number | None, Field(description="At that time, or the interval's mean.")]]
    energy_kwh: NotRequired[Annotated[_Number | None, Field(description="The device's running total.")]]
    relay: NotRequired[Annotated[StrictBool | None, Field(description="Whether the plug is switched on.")]]
    interval_kwh: NotRequired[
        Annotated[_Number | None, Field(description="The energy used in the interval.")]
    ]


@with_config(ConfigDict(extra="forbid"))
class Readings(TypedDict):
    # Each is validated as it is used and then let go, which spares memory in a large batch.
    readings: Annotated[list[SkipValidation[Reading]], Field(max_length=MOST_READINGS)]
    interval_s: NotRequired[
        Annotated[
            int,
            Field(
                strict=True,
                ge=0,
                le=HOUR,
                description="0 for watts at an instant, or each interval's length.",
            ),
        ]
    ]


READINGS, _READING = TypeAdapter(Readings), TypeAdapter(Reading)


def batches_in(body: bytes | bytearray, home_id: int, now: int) -> list[Batch]:
    posted = _parsed(body)
    interval_s, by_channel, untimed = posted.get("interval_s", 0), defaultdict(list), set()
    waiting = posted["readings"][::-1]
    posted["readings"].clear()
    for place in range(len(waiting)):
        try:
            reading = _READING.validate_python(waiting.pop())
            by_channel[reading["channel"]].append(_report(reading, interval_s, now))
            if reading.get("time") is None:
                if reading["channel"] in untimed:
                    raise InputError("is this channel's second with no time; give each its time")
                untimed.add(reading["channel"])
        except ValidationError as error:
            raise explained(error.errors()[0], "readings", place) from None
        except InputError as error:
            raise InputError(f"readings #{place + 1}: {error}") from None
    if len(by_channel) > MOST_CHANNELS:
        raise InputError(f"a home has at most {MOST_CHANNELS} channels, and these are of {len(by_channel):,}")
    return [Batch(home_id, name, reports_of(reports), interval_s) for name, reports in by_channel.items()]


def _parsed(body: bytes | bytearray) -> Readings:
    # Parsing costs memory by the value and not by the byte, so values are counted first.
    if sum(map(body.count, b",[{")) > _MOST_PUNCTUATION:
        raise InputError(f"send at most {MOST_READINGS:,} readings at a time")
    try:
        return READINGS.validate_python(from_json(body, cache_strings="keys"))
    except ValidationError as error:
        raise explained(error.errors()[0]) from None
    except ValueError as error:
        raise InputError(f"the body is not JSON: {error}") from None


def _report(reading: Reading, interval_s: int, now: int) -> Report:
    time, watts, used = reading.get("time"), reading.get("watts"), reading.get("interval_kwh")
    total, relay = reading.get("energy_kwh"), reading.get("relay")
    if interval_s:
        if time is None or total is not None or relay is not None or (watts is None) == (used is None):
            raise InputError(
                "an interval has the time of its start, and either watts or interval_kwh; no more"
            )
        watts = watts if used is None else used * 1000 * HOUR / interval_s
    elif used is not None:
        raise InputError(f"interval_kwh needs interval_s, such as {30 * MINUTE} for half hours")
    elif watts is None and total is None and relay is None:
        raise InputError("says nothing; give watts, energy_kwh or relay")
    return Report(
        now if time is None else math.floor(time.timestamp()),
        math.nan if watts is None else watts,
        math.nan if total is None else total * 1000,
        math.nan if relay is None else relay,
    )


class _RefusedError(Exception):
    """Undoes a transaction."""


def accept_posts(context: Context, posts: Sequence[Sequence[Batch]]) -> list[Receipt]:
    """In one commit. Each post is taken whole or, if any of its batches is refused, not at all."""
    refused: dict[int, Receipt] = {}
    while True:
        tried = {number: post for number, post in enumerate(posts) if number not in refused}
        try:
            with context.store.write() as session:
                each = iter(
                    accept(session, context.now(), [batch for post in tried.values() for batch in post])
                )
                totals = {number: _total([next(each) for _ in post]) for number, post in tried.items()}
                if newly := {number: total for number, total in totals.items() if total.refusal}:
                    refused |= newly
                    raise _RefusedError
        except _RefusedError:
            continue
        return [receipt for _, receipt in sorted((totals | refused).items())]


def _total(receipts: Sequence[Receipt]) -> Receipt:
    return next((receipt for receipt in receipts if receipt.refusal), None) or Receipt(
        sum(receipt.accepted for receipt in receipts),
        sum(receipt.too_old for receipt in receipts),
        sum(receipt.in_the_future for receipt in receipts),
    )
