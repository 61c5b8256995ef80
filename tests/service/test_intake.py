import math

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from monitored import hand_in, judged, new_home

from upandabout.service.archive import stored_reports
from upandabout.service.intake import MOST_CHANNELS, Batch, Receipt
from upandabout.service.reports import Report, first_difference, merged, reports_from, reports_of

VALUES = st.sampled_from([math.nan, 0.0, 1.0])
REPORTS = st.lists(st.builds(Report, st.integers(0, 6), VALUES, VALUES, VALUES, VALUES), max_size=8)


def last_words(reports):
    words = {}
    for report in reports:
        said = {name: float(report[name]) for name in Report._fields[1:]}
        words.setdefault(int(report["at"]), {}).update({k: v for k, v in said.items() if not math.isnan(v)})
    return dict(sorted(words.items()))


@settings(derandomize=True, deadline=None)
@given(REPORTS, REPORTS)
def test_merging_keeps_the_last_word_on_each_value(earlier, later):
    before = merged(reports_of(), reports_of(earlier))
    after, expected = merged(before, reports_of(later)), last_words(reports_of(earlier + later))
    assert after["at"].tolist() == list(expected)
    assert last_words(after) == expected
    changed = [at for at, words in expected.items() if last_words(before).get(at) != words]
    assert first_difference(before, after) == min(changed, default=None)


def test_each_batch_has_its_own_receipt(context):
    home_id, now = new_home(context), context.now()
    receipts = hand_in(
        context,
        [
            Batch(home_id, " Hall Lamp", reports_from([9, now - 60, now + 3600], 40)),
            Batch(home_id, "hall_lamp", reports_from([now], 40), 1800),
            Batch(home_id, " ", reports_from([now], 40)),
            Batch(home_id + 1, "kettle", reports_from([now], 40)),
        ],
    )
    assert receipts[0] == Receipt(accepted=1, too_old=1, in_the_future=1)
    for receipt, cause in zip(receipts[1:], ("means of 30 minutes", "name", "no such home"), strict=True):
        assert cause in receipt.refusal
    judged(context, home_id)
    with context.store.read() as session:
        assert stored_reports(session, home_id, 0, now + 9999)["hall_lamp"]["at"].tolist() == [now - 60]


def test_a_home_has_only_so_many_channels(context):
    home_id, reports = new_home(context), reports_from([context.now()], np.float32(1))
    receipts = hand_in(context, [Batch(home_id, f"plug {n}", reports) for n in range(MOST_CHANNELS + 1)])
    assert [receipt.accepted for receipt in receipts] == [1] * MOST_CHANNELS + [0]
