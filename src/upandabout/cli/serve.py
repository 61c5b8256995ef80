"""The `serve` command."""

from pathlib import Path

import click

from upandabout.cli.service_options import opened_store, store_options


@click.command()
@store_options
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", type=click.IntRange(1, 65_535), default=8740, show_default=True)
def serve(data: Path, database: str | None, host: str, port: int) -> None:
    """Watch live feeds, and tell contacts when something is wrong.

    It runs until it is stopped. `upandabout token` gives you the key to its API.
    """
    from upandabout.cli.serving import serve_until_stopped

    with opened_store(data, database, create=True) as store:
        serve_until_stopped(store, data, host, port)
