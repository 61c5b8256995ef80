"""Tells from electricity readings whether someone living alone is up and about as usual."""

from typing import TYPE_CHECKING, Any

from upandabout.model.errors import InputError

if TYPE_CHECKING:
    from upandabout.api import Result, assess, read

__all__ = ["InputError", "Result", "assess", "read"]


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that the command starts without Polars.
    if name in __all__:
        from upandabout import api

        return getattr(api, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
