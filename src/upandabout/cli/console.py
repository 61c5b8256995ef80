"""What goes to standard error: progress, notes and complaints."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from threading import Timer

_PATIENCE_S = 0.5


def tell(lines: Iterable[str]) -> None:
    from upandabout.report.wording import printable

    for line in lines:
        print(printable(line), file=sys.stderr)


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[float], None]]:
    """Takes the share done. Appears only at a terminal, and only once the wait is noticeable."""
    if not sys.stderr.isatty():
        yield lambda share: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

    from upandabout.report.wording import printable

    columns = (TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(printable(label), total=1, visible=False)
        reveal = Timer(_PATIENCE_S, lambda: bar.update(task, visible=True))
        reveal.start()
        try:
            yield lambda share: bar.update(task, completed=share)
        finally:
            reveal.cancel()
