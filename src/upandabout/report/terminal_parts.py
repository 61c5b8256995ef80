"""What output at a terminal is built from."""

from collections.abc import Iterable

from rich.console import Console, Group, RenderableType
from rich.table import Table
from rich.text import Text

from upandabout.report.wording import printable

_WIDEST_TEXT = 100
Section = tuple[str, RenderableType | None]
"""A heading and its body. One without a body is left out."""


def print_sections(opening: RenderableType, sections: Iterable[Section], console: Console) -> None:
    parts = [opening]
    for heading, body in sections:
        if body is not None:
            parts += ["", plain(heading, "bold"), body]
    narrowed = console.options.update(max_width=min(console.width, _WIDEST_TEXT))
    for segment in console.render(Group(*parts), narrowed):
        console.out(encodable(segment.text, console), style=segment.style, highlight=False, end="")


def bullets(bullet: str, sentences: Iterable[str]) -> Table | None:
    table = hanging_table(labels=1)
    for sentence in sentences:
        table.add_row(bullet, plain(sentence))
    return table if table.row_count else None


def hanging_table(labels: int) -> Table:
    table = Table.grid(padding=(0, 1))
    for _ in range(labels):
        table.add_column(no_wrap=True)
    table.add_column(overflow="fold")
    return table


def plain(text: str, style: str = "") -> Text:
    """`Text` is never read as markup, so names from a file stay as they are."""
    return Text(printable(text), style)


def encodable(text: str, console: Console) -> str:
    """A terminal that lacks a symbol gets a question mark and not a traceback."""
    return text.encode(console.encoding, "replace").decode(console.encoding)
