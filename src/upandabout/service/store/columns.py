"""What the tables are made of."""

from typing import Annotated, Any, ClassVar, Generic, TypeVar

from pydantic import TypeAdapter
from sqlalchemy import BigInteger, Dialect, ForeignKey, Integer, MetaData, Text, TypeDecorator
from sqlalchemy.orm import DeclarativeBase, mapped_column

_Value = TypeVar("_Value")
_WHOLE = BigInteger().with_variant(Integer(), "sqlite")

Id = Annotated[int, mapped_column(_WHOLE, primary_key=True)]
OfHome = Annotated[int, mapped_column(ForeignKey("homes.id", ondelete="CASCADE"))]
"""Erasing a home takes every row that has one of these with it."""
NEVER_REUSE_IDS = {"sqlite_autoincrement": True}


class Base(DeclarativeBase):
    """Every `int` moment is whole seconds since 1970, UTC."""

    metadata = MetaData(
        naming_convention={
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "pk": "pk_%(table_name)s",
        }
    )
    type_annotation_map: ClassVar[dict[Any, Any]] = {int: _WHOLE, str: Text}


class Json(TypeDecorator[_Value], Generic[_Value]):
    """A typed value, as JSON text. To change one, assign a new value."""

    impl = Text
    cache_ok = True

    def __init__(self, shape: type[_Value]) -> None:
        super().__init__()
        self.shape = shape
        self._adapter = TypeAdapter(shape)

    def process_bind_param(self, value: _Value | None, dialect: Dialect) -> str | None:
        return None if value is None else self._adapter.dump_json(value).decode()

    def process_result_value(self, value: str | None, dialect: Dialect) -> _Value | None:
        return None if value is None else self._adapter.validate_json(value)
