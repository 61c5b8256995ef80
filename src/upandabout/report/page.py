"""An assessment as one HTML file that loads nothing from elsewhere."""

import base64
import hashlib

from upandabout.model.findings import Assessment
from upandabout.report.activity_parts import activity_parts
from upandabout.report.change_wording import how_to_accept, told_changes
from upandabout.report.channel_summaries import channel_summaries, channel_titles, has_plugs
from upandabout.report.charts.band import band_by_day, band_by_window, unusual_days_path
from upandabout.report.charts.calendar import months
from upandabout.report.charts.coverage import coverage_path
from upandabout.report.charts.power import power_charts
from upandabout.report.charts.probability_table import probability_tables
from upandabout.report.charts.scores import first_scored
from upandabout.report.charts.switch_ons import appliances
from upandabout.report.charts.timeline import Timeline
from upandabout.report.comparison import Period
from upandabout.report.daily_living import daily_living
from upandabout.report.day_summaries import day_summaries
from upandabout.report.notices import omission_notices
from upandabout.report.omissions import Omissions
from upandabout.report.sightings import sightings
from upandabout.report.templating import assets, environment
from upandabout.report.verdict import fresh_until, verdict_on, verdict_when_opened_later
from upandabout.report.wording import how_to_rename


def render_page(assessment: Assessment, now: int) -> str:
    timeline = Timeline.of(assessment)
    signs = sightings(assessment)
    summaries = day_summaries(assessment, timeline, signs)
    power = power_charts(assessment, timeline, summaries, signs)
    fused_days = assessment.mixture.beside if assessment.mixture else assessment.days
    scored_from = first_scored(assessment.mixture)
    changes, period = told_changes(assessment), Period.of(assessment)
    omissions = Omissions.of(assessment, period)
    script = assets("expire_verdict.js", "choose_day.js", "open_fold.js")
    template = environment().get_template("page.html")
    return template.render(
        assessment=assessment,
        now=now,
        zone=timeline.zone,
        verdict=verdict_on(assessment, now),
        later_verdict=verdict_when_opened_later(assessment),
        fresh_until=fresh_until(assessment),
        timeline=timeline,
        date_ticks=timeline.ticks(),
        trend_ticks=timeline.ticks(most=3),
        summaries=summaries,
        power=power,
        power_days={day.summary.number for charts in power for day in charts.days},
        months=months(summaries),
        changes=changes,
        omissions=omissions,
        notices=omission_notices(omissions),
        how_to_accept=how_to_accept(assessment),
        period=period,
        activities=daily_living(assessment, changes, period, timeline),
        appliances=appliances(assessment, timeline),
        patterns=activity_parts(assessment, timeline) if summaries else None,
        scored_from=scored_from,
        band_by_day=band_by_day(fused_days[scored_from:]),
        band_by_window=band_by_window(
            fused_days, assessment.settings.window_hours, timeline.place(assessment.end)
        ),
        unusual_days_path=unusual_days_path(fused_days[scored_from:]),
        probability_tables=probability_tables(assessment.usual_day),
        coverage_path=coverage_path(assessment.days),
        channels=channel_summaries(assessment),
        titles=channel_titles(assessment),
        has_plugs=has_plugs(assessment),
        renaming=how_to_rename(channel.name for channel in assessment.channels if channel.meter),
        style=assets(
            "theme.css",
            "page.css",
            "calendar.css",
            "charts.css",
            "power.css",
            "trends.css",
            "patterns.css",
            "print.css",
        ),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
