"""The options, each declared once. Where one is not given, home.toml decides, and then the default."""

import datetime as dt
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from upandabout.model.settings import Detector, Method, Settings

_PAPERS = "Daily score"

Paths = Annotated[
    list[Path],
    Argument(metavar="PATH...", help="A CSV or Parquet file, or a folder, for each home.", readable=False),
]
OnePath = Annotated[
    Path, Argument(metavar="PATH", help="A CSV or Parquet file, or a home's folder.", readable=False)
]
Timezone = Annotated[str | None, Option(metavar="ZONE", help="The home's, such as Europe/London.")]
Config = Annotated[Path | None, Option(metavar="FILE", help="Settings, in place of the home's home.toml.")]
AsJson = Annotated[bool, Option("--json", help="Print one JSON object per line.")]
Report = Annotated[Path | None, Option(metavar="FILE.html", help="Also write a page to read or print.")]
Everything = Annotated[bool, Option("--all", help="Also list the cycles of fridges and the like.")]
DetectorChoice = Annotated[
    Detector | None, Option("--detector", help="How switch-ons are found.", show_default=Settings.detector)
]
FalseAlarms = Annotated[
    float | None,
    Option(
        metavar="N",
        help="How many to put up with: more means sooner alerts.",
        show_default=str(Settings.false_alarms_per_month),
    ),
]
LongestSilence = Annotated[
    float | None, Option(metavar="HOURS", help="Alert after this long, whatever the routine allows.")
]
MethodChoice = Annotated[
    Method | None, Option("--method", help="Score days as a paper does.", rich_help_panel=_PAPERS)
]
TrainUntil = Annotated[
    dt.datetime | None,
    Option(
        formats=["%Y-%m-%d"],
        metavar="DATE",
        help="The first day that a paper scores.",
        rich_help_panel=_PAPERS,
    ),
]


def _scoring(description: str, default: float) -> object:
    return Option(metavar="N", help=description, show_default=str(default), rich_help_panel=_PAPERS)


WindowHours = Annotated[int | None, _scoring("The length of a window.", Settings.window_hours)]
C0 = Annotated[float | None, _scoring("A paper's certainty in a use.", Settings.c0)]
C1 = Annotated[float | None, _scoring("A paper's certainty in the lack of one.", Settings.c1)]
Threshold = Annotated[
    float | None, _scoring("A day less plausible than this is unusual.", Settings.threshold)
]
