"""`upandabout simulate`. Its options have no defaults here: `Plan` holds them."""

from pathlib import Path
from typing import Any

import click

from upandabout.cli.console import progress_bar
from upandabout.cli.options import PATH, config_option, home_option, timezone_option
from upandabout.model.errors import InputError

_MOST_HOMES, _MOST_VALUES_IN_ALL = 10_000, 5_000_000_000


@click.command()
@click.option("--out", type=PATH, metavar="FOLDER", help="A new or empty folder to write to.")
@click.option("--list", "listing", is_flag=True, help="List the residents and the scenarios.")
@click.option("--resident", metavar="NAME", help="Who lives there. Default: steady, or each in turn.")
@click.option("--form", type=click.Choice(["plugs", "mains", "half_hours"]), help="Default: plugs.")
@click.option("--plugs", metavar="A,B", help="The only plugs, or those beside the meter.")
@click.option("--days", type=int, help="Default: 182.")
@click.option("--first-day", metavar="DATE", help="Default: 2026-01-05.")
@click.option("--until", metavar="TIME|now", help="When the readings stop, in place of a first day.")
@timezone_option
@click.option("--step", "step_s", type=int, metavar="SECONDS", help="Between readings. Default: 30.")
@click.option("--holidays", type=int, help="How many. Default: the resident's own rate.")
@click.option("--outages", type=int, help="How many. Default: four a year in most homes.")
@click.option(
    "--declare/--no-declare", default=None, help="Put holidays and the carer in home.toml. Default: do."
)
@click.option("--scenario", metavar="NAME", help="A change to lay over the home.")
@click.option(
    "--start", metavar="TIME|26h|14d", help="When, or how long before the end. Default: two thirds in."
)
@click.option("--from", "source", type=PATH, help="A real recording to lay the scenario over.")
@home_option
@config_option
@click.option("--homes", type=click.IntRange(1, _MOST_HOMES), help="Write this many, a subfolder each.")
@click.option("--seed", type=int, default=0, help="The same seed gives the same files. Default: 0.")
@click.option(
    "--format", "file_format", type=click.Choice(["csv", "parquet"]), default="csv", help="Default: csv."
)
def simulate(out: Path | None, listing: bool, homes: int | None, file_format: str, **options: Any) -> None:
    """Write a simulated home with the truth beside it, or lay a scenario over a real one."""
    if listing:
        _list_choices()
    elif out is None:
        raise click.UsageError("Missing option '--out'.")
    else:
        from upandabout.study.simulate.writing import require_unused

        require_unused(out)
        if homes is None:
            _write_one(out, file_format, options)
        else:
            _write_many(out, file_format, homes, options)


def _list_choices() -> None:
    from upandabout.study.scenarios import SCENARIOS
    from upandabout.study.simulate import RESIDENTS

    for title, choices in (("Residents", RESIDENTS), ("Scenarios", SCENARIOS)):
        click.echo(f"{title}:")
        for name, choice in choices.items():
            click.echo(f"  {name:27}{choice.description}")


def _write_one(out: Path, file_format: str, options: dict[str, Any]) -> None:
    from upandabout.api import simulating
    from upandabout.model.phrases import spoken_count, spoken_moment
    from upandabout.model.settings import find_zone
    from upandabout.report.wording import printable

    home = simulating.simulate(**options)
    home.write(out, file_format)
    click.echo(
        printable(
            f"Wrote {spoken_count(len(home.readings), 'row')} to {out}, and the truth to {out / 'truth'}."
        )
    )
    if scenario := options["scenario"]:
        start = home.events.filter(kind=scenario)["start"][0].astimezone(find_zone(home.timezone))
        click.echo(
            f"{scenario} begins at {spoken_moment(int(start.timestamp()), start.tzinfo)} {start.year}."
        )


def _write_many(out: Path, file_format: str, homes: int, options: dict[str, Any]) -> None:
    from upandabout.api.simulating import plan_from
    from upandabout.model.phrases import spoken_count
    from upandabout.report.wording import printable
    from upandabout.study.simulate import simulate_home
    from upandabout.study.simulate.residents import LIFELIKE

    if options["source"] or options["home"] or options["config"]:
        raise InputError("--homes is for simulated homes; lay a scenario over one recording at a time")
    residents = [options["resident"]] if options["resident"] else LIFELIKE
    plans = [
        plan_from(options | {"resident": residents[place % len(residents)], "seed": options["seed"] + place})
        for place in range(homes)
    ]
    if sum(plan.values for plan in plans) > _MOST_VALUES_IN_ALL:
        raise InputError(f"that is over {_MOST_VALUES_IN_ALL:,} values in all; give fewer homes or days")
    with progress_bar("Simulating") as progress:
        for done, plan in enumerate(plans, 1):
            simulate_home(plan).write(out / f"{plan.resident}-{plan.seed}", file_format)
            progress(done / homes)
    click.echo(printable(f"Wrote {spoken_count(homes, 'home')} to {out}, a folder each."))
