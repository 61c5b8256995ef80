"""The commands that look after the monitor's data: `token`, `backup` and `restore`."""

from pathlib import Path

import click

from upandabout.cli.console import tell
from upandabout.cli.options import PATH
from upandabout.cli.service_options import opened_store, store_options

_NUMBER = click.IntRange(1, 2**31 - 1)


@click.command()
@store_options
@click.option("--name", help="Whose it is, for the audit log. Default: its role.")
@click.option(
    "--role", type=click.Choice(["administrator", "carer", "viewer", "feed"]), help="Default: administrator."
)
@click.option("--home", type=_NUMBER, metavar="NUMBER", help="Its home, for any role but administrator.")
@click.option("--list", "listing", is_flag=True, help="Show the tokens that exist, without their secrets.")
@click.option("--revoke", type=_NUMBER, metavar="NUMBER", help="End the token of that number.")
def token(
    data: Path,
    database: str | None,
    name: str | None,
    role: str | None,
    home: int | None,
    listing: bool,
    revoke: int | None,
) -> None:
    """Print a new key to the monitor's API. It is shown only this once.

    The monitor may be running or not.
    """
    from upandabout.cli import keys
    from upandabout.service.store.schema import bring_up_to_date

    if listing + bool(revoke) + bool(name or role or home) > 1:
        raise click.UsageError("--list and --revoke each stand alone")
    with opened_store(data, database, create=not (listing or revoke or home)) as store:
        bring_up_to_date(store)
        if listing:
            keys.list_tokens(store)
        elif revoke:
            keys.revoke(store, revoke)
        else:
            keys.create(store, name, role or "administrator", home, "PostgreSQL" if database else str(data))


@click.command()
@click.argument("file", type=PATH)
@store_options
@click.option("--overwrite", is_flag=True, help="Write over FILE if it exists.")
def backup(file: Path, data: Path, database: str | None, overwrite: bool) -> None:
    """Copy all the monitor's data to one file. The monitor may be running."""
    from upandabout.model.phrases import spoken_count
    from upandabout.service.upkeep.backup import back_up

    with opened_store(data, database, create=False) as store:
        homes = back_up(store, file, overwrite)
    tell(
        [f"Saved {spoken_count(homes, 'home')} to {file}. It holds readings and passwords: keep it private."]
    )


@click.command()
@click.argument("file", type=PATH)
@store_options
@click.option("--replace", is_flag=True, help="Discard what the database holds now.")
def restore(file: Path, data: Path, database: str | None, replace: bool) -> None:
    """Load a backup, into SQLite or PostgreSQL. Stop the monitor first."""
    from upandabout.model.phrases import spoken_count
    from upandabout.service.upkeep.restoring import require_backup, restore_backup

    require_backup(file)
    with opened_store(data, database, create=True) as store:
        homes = restore_backup(store, data, file, replace)
    tell([f"Restored {spoken_count(homes, 'home')}. Start the monitor with `upandabout serve`."])
