"""A device's clock may be on any zone, or wrong, and an old stamp may be an old message."""

import datetime as dt
from zoneinfo import ZoneInfo

import pytest
from monitored import seconds
from mqtt_rig import TASMOTA, Bench, tasmota
from simulated import ZONE, at

T = seconds(at(0, "07:30"))
SPRING, AUTUMN = (seconds(dt.datetime(2026, *day, 1, tzinfo=dt.UTC)) for day in ((3, 29), (10, 25)))
TASMOTAS_OWN = dt.timezone(dt.timedelta(hours=1))


def placed(bench, arrival, shown, zone=ZONE, origin="live", watts=5):
    reports = bench.hear(
        arrival, "tele/kettle/SENSOR", tasmota(dt.datetime.fromtimestamp(shown, zone), watts), origin
    )
    return reports[0][0] if reports else None


@pytest.mark.parametrize("zone", [ZONE, TASMOTAS_OWN, dt.UTC, ZoneInfo("Asia/Kathmandu")], ids=str)
@pytest.mark.parametrize("change", [SPRING, AUTUMN])
def test_any_zone_is_learnt_and_followed_through_a_change_of_the_clocks(zone, change):
    bench, moments = Bench(TASMOTA), range(change - 7200, change + 7200, 300)
    assert [placed(bench, moment + 1, moment, zone) for moment in moments] == list(moments)
    assert bench.problem() is None
    bench.restart()
    assert placed(bench, change + 20_000, change + 9000, zone, "backlog") == change + 9000


def test_a_clock_in_1970_gives_arrival_times_and_nothing_when_replayed():
    bench = Bench(TASMOTA)
    assert placed(bench, T, 9) == T
    assert "its clock says 1970" in bench.problem()
    assert placed(bench, T + 5000, 9) is None
    assert placed(bench, T + 5000, 309, origin="backlog") is None
    assert placed(bench, T + 6000, T + 6000) == T + 6000
    assert bench.problem() is None


def test_what_a_bridge_kept_through_a_broadband_cut_goes_at_its_own_times():
    bench, kept = Bench(TASMOTA), range(T + 10, T + 7200, 10)
    placed(bench, T, T, TASMOTAS_OWN)
    assert [placed(bench, T + 7200 + n // 20, sent, TASMOTAS_OWN) for n, sent in enumerate(kept)] == list(
        kept
    )


def test_an_old_message_sent_again_and_again_stays_old():
    bench = Bench(TASMOTA)
    placed(bench, T, T)
    bench.restart()
    assert [placed(bench, T + 900 * n, T, watts=n) for n in range(1, 9)] == [T] * 8


@pytest.mark.parametrize(("error", "first"), [(-5000, None), (-40 * 86_400, None), (5000, T)])
def test_a_wrong_clock_is_corrected_once_it_has_kept_step(error, first):
    bench = Bench(TASMOTA)
    assert [placed(bench, T + n, T + n + error) for n in (0, 300, 600)] == [first, T + 300, T + 600]
    assert "its clock is wrong" in bench.problem()
    bench.restart()
    assert placed(bench, T + 9000, T + 900 + error, origin="backlog") == T + 900


def test_a_redelivery_from_a_fast_clock_lands_where_it_first_did():
    bench = Bench(TASMOTA)
    assert placed(bench, T, T + 20) == T
    bench.restart()
    assert placed(bench, T + 600, T + 20, origin="backlog") == T
