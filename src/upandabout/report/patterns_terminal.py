"""A home's activity patterns for a person at a terminal."""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from rich.console import Console, Group, RenderableType
from rich.table import Column, Table

from upandabout.model.clock import local_date
from upandabout.model.phrases import capitalised, spoken_count, spoken_list, spoken_names
from upandabout.patterns.analysis import Analysis
from upandabout.patterns.classifiers.scores import Scores
from upandabout.patterns.doubts import lately_from
from upandabout.patterns.found import Missing, Outlier, Pattern, SlotFindings
from upandabout.patterns.slots import SLOTS
from upandabout.report.activity_habits import slot_limits
from upandabout.report.terminal_parts import Section, bullets, hanging_table, plain, print_sections
from upandabout.report.wording import full_date, short_date

_PATTERNS, _ODDEST = 6, 5
_SCORE_HEADINGS = ("Accuracy", "Precision", "Recall", "F", "FP rate", "Kappa", "ROC", "PRC", "Kappa, unseen")


def print_patterns(analysis: Analysis, console: Console) -> None:
    found, zone = analysis.assessment, analysis.assessment.settings.zone
    first, last = (full_date(local_date(moment, zone)) for moment in (found.start, found.end))
    opening = Group(
        plain(f"{found.home}: activity patterns from {first} to {last}", "bold"),
        plain("Activities are guessed from the appliances' names. For alerts, run `upandabout assess`."),
    )
    sections = _as_published(analysis) if analysis.options.as_published else _for_a_carer(analysis)
    limits = bullets("-", [*analysis.notes, *(_cannot(analysis) if analysis.table.on.any() else ())])
    print_sections(opening, [*sections, ("Left out, or could not be done", limits)], console)


def _for_a_carer(analysis: Analysis) -> Iterator[Section]:
    outliers = sorted((one for found in analysis.slots for one in found.outliers), key=lambda one: -one.score)
    if analysis.table.on.any() and any(len(found.scored.starts) for found in analysis.slots):
        yield _lately(analysis, outliers)
    else:
        yield "Take care", bullets("-", analysis.doubts)
    oddest = f"The oddest of {spoken_count(len(outliers), 'episode')} in all"
    yield oddest, _dated(outliers[:_ODDEST], analysis.assessment.settings.zone)
    for found in analysis.slots:
        yield (
            f"Usual {found.slot.during} ({_hours(found)})",
            _usual(found.one_pattern_per_activity, f"of {found.slot.name}s"),
        )
    yield (
        "Classifiers' kappa: on later days, and on combinations that the earlier days never had",
        _kappas(analysis),
    )


def _as_published(analysis: Analysis) -> Iterator[Section]:
    yield "Take care", bullets("-", analysis.doubts)
    for found, comparison in zip(analysis.slots, analysis.classifiers, strict=True):
        title, count = capitalised(found.slot.name), spoken_count(len(found.patterns), "frequent pattern")
        yield f"{title} ({_hours(found)}): {count}", _usual(found.patterns, "of minutes")
        rows = [
            [name, *(f"{score:.3f}" for score in scores), _kappa(comparison.unseen.get(name))]
            for name, scores in comparison.later.items()
        ]
        yield f"{title}: classifiers on later days", _grid(_SCORE_HEADINGS, rows)
        if found.clusters:
            # The minutes of one run all say the same.
            firsts = {(one.score, one.appliances): one for one in reversed(found.outliers)}
            oddest = sorted(firsts.values(), key=lambda one: -one.score)[:_ODDEST]
            listed = _dated(oddest, analysis.assessment.settings.zone) or plain("None passed the threshold.")
            count = spoken_count(len(found.outliers), "odd minute")
            yield f"{title}: {spoken_count(found.clusters, 'cluster')}, {count}", listed


def _hours(found: SlotFindings) -> str:
    return f"{found.slot.start:02}:00 to {found.slot.end:02}:00"


def _lately(analysis: Analysis, outliers: Sequence[Outlier]) -> Section:
    since, zone = lately_from(analysis.judgement), analysis.assessment.settings.zone
    every: list[Outlier | Missing] = [*outliers, *(one for found in analysis.slots for one in found.missing)]
    listed = _dated(sorted((one for one in every if one.end > since), key=lambda one: one.start), zone)
    unscored = [found.slot.name for found in analysis.slots if not len(found.scored.starts)]
    nothing = f"Nothing was found{f', with the {spoken_list(unscored)} not yet judged' * bool(unscored)}."
    parts = (plain(doubt, "yellow") for doubt in analysis.doubts)
    body = Group(listed or plain(f"{nothing} That does not show that all is well."), *parts)
    return f"Odd or missing from {full_date(local_date(since, zone))} on", body


def _dated(findings: Iterable[Outlier | Missing], zone: dt.tzinfo) -> Table | None:
    table = hanging_table(labels=1)
    for one in findings:
        date, text = local_date(one.start, zone), plain(one.reason)
        if isinstance(one, Outlier):
            text.append(f" Score {one.score:.1f}, cluster {one.cluster}, id {one.id}.", "dim")
        table.add_row(f"{date:%a} {short_date(date):>11} ", text)
    return table if table.row_count else None


def _usual(patterns: Sequence[Pattern], of: str) -> Table | None:
    table = hanging_table(labels=1)
    for pattern in patterns[:_PATTERNS]:
        names = spoken_names(pattern.appliances)
        table.add_row(f"{pattern.support:4.0%} {of} ", plain(f"{capitalised(pattern.activity)}: {names}"))
    return table if table.row_count else None


def _kappa(scores: Scores | None) -> str:
    return "-" if scores is None else f"{scores.kappa:.2f}"


def _kappas(analysis: Analysis) -> RenderableType | None:
    names = dict.fromkeys(name for comparison in analysis.classifiers for name in comparison.later)
    rows = [
        [
            name,
            *(
                f"{_kappa(each.later.get(name))}, {_kappa(each.unseen.get(name))}"
                for each in analysis.classifiers
            ),
        ]
        for name in names
    ]
    return _grid([capitalised(slot.name) for slot in SLOTS], rows)


def _grid(headings: Sequence[str], rows: list[list[str]]) -> Table | None:
    table = Table(Column(no_wrap=True), box=None, pad_edge=False, collapse_padding=True, header_style="dim")
    for heading in headings:
        table.add_column(heading, justify="right", overflow="fold")
    for row in rows:
        table.add_row(*row)
    return table if rows else None


def _cannot(analysis: Analysis) -> Iterator[str]:
    """What holds for several slots is said once."""
    slots: dict[str, list[str]] = defaultdict(list)
    yield from slot_limits(analysis)
    for found, comparison in zip(analysis.slots, analysis.classifiers, strict=True):
        for sentence in comparison.cannot:
            slots[sentence].append(found.slot.name)
    for sentence, names in slots.items():
        yield sentence if len(names) == len(SLOTS) else f"{capitalised(spoken_list(names))}. {sentence}"
