"""The parts that requests and answers share."""

import dataclasses
import datetime as dt
from collections.abc import Callable
from typing import Annotated, Any, Generic, Self, TypeVar, get_type_hints

from fastapi import Depends, Query
from pydantic import BaseModel, ConfigDict, Field, PlainValidator, WithJsonSchema, create_model
from sqlalchemy import Select, func, select
from sqlalchemy.orm import Session

from upandabout.report.json_lines import json_time
from upandabout.web.calls import LARGEST_ID

_Item = TypeVar("_Item")
_A_MOMENT = WithJsonSchema({"type": "string", "format": "date-time"})
Moment = Annotated[str, _A_MOMENT]
"""ISO 8601, with the home's offset."""
BodyId = Annotated[int, Field(ge=1, le=LARGEST_ID, strict=True)]


class Sent(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Answer(BaseModel):
    model_config = ConfigDict(use_attribute_docstrings=True)

    @classmethod
    def of(cls, source: object, zone: dt.tzinfo, **others: object) -> Self:
        """Each field that is not among `others` is the source's attribute of that name."""
        values: dict[str, Any] = {
            name: others[name] if name in others else getattr(source, name) for name in cls.model_fields
        }
        for name, field in cls.model_fields.items():
            if _A_MOMENT in field.metadata or field.annotation == Moment | None:
                values[name] = json_time(values[name], zone)
        return cls(**values)


class Done(Answer):
    message: str
    """What happened, in words to show to whoever did it."""


class Page(Answer, Generic[_Item]):
    items: list[_Item]
    total: int
    """On all pages together."""

    @classmethod
    def whole(cls, items: list[_Item]) -> Self:
        return cls(items=items, total=len(items))


@dataclasses.dataclass
class _Paging:
    limit: Annotated[int, Query(ge=1, le=1000)] = 100
    offset: Annotated[int, Query(ge=0, le=LARGEST_ID)] = 0

    def page(self, session: Session, rows: Select[Any], shown: Callable[[Any], _Item]) -> Page[_Item]:
        total = session.execute(select(func.count()).select_from(rows.order_by(None).subquery())).scalar_one()
        wanted = session.scalars(rows.limit(self.limit).offset(self.offset)).all()
        return Page(items=[shown(row) for row in wanted], total=total)


Paging = Annotated[_Paging, Depends()]


def _an_object(value: object) -> object:
    if not isinstance(value, dict):
        raise ValueError("it should be a JSON object")
    return value


def laid_out_as(shape: object) -> PlainValidator:
    """For an object that is described here, and validated by the service."""
    return PlainValidator(_an_object, json_schema_input_type=shape)


def changes_to(shape: type) -> PlainValidator:
    """As `laid_out_as`, with every key optional and null for its default."""
    if issubclass(shape, BaseModel):
        types: dict[str, Any] = {
            name: field.rebuild_annotation() for name, field in shape.model_fields.items()
        }
    else:
        types = get_type_hints(shape)
    fields: dict[str, Any] = {name: (kind | None, None) for name, kind in types.items()}
    words = "What is left out stays as it is, and null puts a value back to its default."
    return laid_out_as(create_model(f"{shape.__name__}Changes", __base__=Sent, __doc__=words, **fields))
