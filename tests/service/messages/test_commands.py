import datetime as dt

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from upandabout.model.errors import InputError
from upandabout.service.messages.telegram.commands import understood
from upandabout.service.messages.telegram.dates import end_of_absence

NAMES = {1: "Mum", 2: "Dad (2nd floor)", 3: "Gran", 4: "gran", 5: "May"}
MONDAY = dt.datetime(2027, 3, 1, 15, 30)


@pytest.mark.parametrize(
    "text",
    [
        "ok",
        "OK!",
        "/ok",
        "/ok@care_bot",
        " Okay.\n",
        "👍",
        "👍🏽👍🏽",
        "Ok, thanks",
        "ok 👍",
        "ok I'll ring her now",
        *("ok, ringing her now", "Calling her now", "going round", "I'm going round now", "ringing Mum now"),
        *("switched off", "It's off now", "ok, I've turned it off"),
    ],
)
def test_acknowledgements(text):
    assert understood(text, NAMES).verb == "ok"


@pytest.mark.parametrize(
    ("text", "outcome", "note"),
    [
        ("Well", "well", ""),
        ("She\u2019s fine!", "well", ""),
        ("Mum is ok", "well", ""),
        ("well: at Bob's", "well", "at Bob's"),
        ("All is well, she slept in", "well", "she slept in"),
        ("/false_alarm", "false_alarm", ""),
        ("Helped - she had a fall", "helped", "she had a fall"),
        ("gone out", "away", ""),
    ],
)
def test_outcomes(text, outcome, note):
    command = understood(text, NAMES)
    assert (command.outcome, command.rest) == (outcome, note)


@pytest.mark.parametrize(
    "text",
    [
        *("", "not ok", "ok?", "OK but I can't go", "👎", "is she ok", "is Mum ok", "Mum ok?", "ok Uncle"),
        *("she is not well", "unwell", "well?", "well...", "well, she is on the floor", "Mum not well"),
        *("well: no answer", "all well, but she doesn't answer", "false alarm?", "not a false alarm"),
        *("not going round", "calling her now?", "can't ring her", "ringing her, no answer", "yes"),
        *("not switched off", "switched off?", "it isn't off", "ok, won't go round", "never turned it off"),
        *("help her", "not back", "back?", "not away until Friday", "away until Friday?", "nobody home"),
    ],
)
def test_doubt_and_bad_news_are_never_commands(text):
    assert understood(text, NAMES) is None


@pytest.mark.parametrize(
    ("text", "homes"),
    [
        ("mum: ok", {1}),
        ("ok Dad (2nd floor)", {2}),
        ("away until 12 May", set()),
        ("home 4 ok", {4}),
        ("gran ok", {3, 4}),
        ("away 3 days for Mum", {1}),
        ("helped: a lift from Mum", set()),
    ],
)
def test_naming_a_home(text, homes):
    assert understood(text, NAMES).homes == homes


@pytest.mark.parametrize(
    "words",
    [
        *("until 12 March", "till March 12th", "until the 12th of Mar, 2027", "until 2027-03-12"),
        "until Fri 12 March",
    ],
)
def test_dates(words):
    assert end_of_absence(words, MONDAY) == dt.date(2027, 3, 12)


@pytest.mark.parametrize(
    ("words", "end"),
    [
        ("until Friday", dt.date(2027, 3, 5)),
        ("until tomorrow", dt.date(2027, 3, 2)),
        ("until 25/03", dt.date(2027, 3, 25)),
        ("until 2 Jan", dt.date(2028, 1, 2)),
        ("3 days", dt.datetime(2027, 3, 4, 15, 30)),
        ("for two weeks", dt.datetime(2027, 3, 15, 15, 30)),
    ],
)
def test_other_ends(words, end):
    assert end_of_absence(words, MONDAY) == end


@pytest.mark.parametrize("words", ["until 03/04", "until 3.4.27", "until Monday", "until next Friday"])
def test_what_could_be_two_days_is_asked_again(words):
    with pytest.raises(InputError, match="two dates"):
        end_of_absence(words, MONDAY)


@pytest.mark.parametrize("words", ["", "0 days", "until March", "until 31 April", "until Monday 12 March"])
def test_what_is_no_day_is_asked_again(words):
    with pytest.raises(InputError, match="needs an end"):
        end_of_absence(words, MONDAY)


@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(
    st.dates(MONDAY.date(), dt.date(2028, 2, 29)), st.sampled_from(["%d/%m", "%m/%d", "%d.%m.%Y", "%d %B"])
)
def test_a_date_is_read_rightly_or_asked_again(day, form):
    try:
        read = end_of_absence(f"until {day:{form}}", MONDAY)
    except InputError:
        assert day.day <= 12
    else:
        assert read == day
