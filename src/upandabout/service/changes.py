"""Changing part of a thing, and saying what is wrong with a change without repeating it."""

from collections.abc import Mapping
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BaseModel, StringConstraints, ValidationError

from upandabout.model.errors import InputError
from upandabout.readers.refusals import refusal

_Model = TypeVar("_Model", bound=BaseModel)
_LONGEST_STEP = 40
_PLAIN_WORDS = {
    "missing": "is missing; add it",
    "extra_forbidden": "is not a known key; remove it",
    "timezone_aware": "has no offset, so it is ambiguous; end it with Z or one such as +01:00",
    "union_tag_invalid": "is not of a known kind; give one of {expected_tags}",
    "union_tag_not_found": "does not say its kind; add {discriminator}",
    "value_error": "{error}",
    **dict.fromkeys(("model_attributes_type", "model_type", "dict_type"), "it should be a JSON object"),
    **dict.fromkeys(
        ("tuple_type", "list_type", "set_type", "frozen_set_type"), "it should be a list; put it in [ ]"
    ),
    "too_long": "has too many items; list at most {max_length:,}",
    "too_short": "has too few items; list at least {min_length:,}",
}


def _one_line(text: str) -> str:
    # Python counts the joiners of Persian, Indic scripts and emoji as unprintable.
    if not text.replace("\u200c", "").replace("\u200d", "").isprintable():
        raise ValueError("holds a line break or a control character; remove it")
    return text


Name = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=100), AfterValidator(_one_line)
]
"""Of a home, a contact or a token."""


def explained(error: Mapping[str, Any], *within: str | int) -> InputError:
    """From one of pydantic's errors, whose input may be a secret. `within` leads to what was validated."""
    steps = (
        f" #{step + 1}" if isinstance(step, int) else f".{step[:_LONGEST_STEP]}"
        for step in (*within, *error["loc"])
    )
    if words := _PLAIN_WORDS.get(error["type"]):
        problem = words.format_map(error.get("ctx", {}))
    else:
        problem = error["msg"].replace("Input should", "it should")
    return refusal("".join(steps).lstrip(".") or "the body", problem)


def revised(current: _Model, changes: Mapping[str, object], whole: str) -> _Model:
    """None puts a value back to its default."""
    known = type(current).model_fields
    values = {
        key: value
        for key, value in {**dict(current), **changes}.items()
        if value is not None or key not in known
    }
    try:
        return current.model_validate(values)
    except ValidationError as error:
        raise explained(error.errors()[0], whole) from None
