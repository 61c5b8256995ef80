"""A Green Button download of half-hourly watt-hours, with a block for each day."""

from pathlib import Path

import polars as pl

_ESPI = 'xmlns="http://naesb.org/espi"'
_POINT = "https://utility.example/espi/1_1/resource/RetailCustomer/9/UsagePoint/1"
_TYPE = "https://utility.example/espi/1_1/resource/ReadingType/1"
_BLOCKS = f"{_POINT}/MeterReading/1/IntervalBlock"
_READING = (
    "<IntervalReading><timePeriod><duration>1800</duration><start>{}</start></timePeriod>"
    "<value>{}</value></IntervalReading>"
)


def _entry(content: str, own: str, *related: str) -> str:
    links = [("self", own), ("up", own.rpartition("/")[0]), *(("related", href) for href in related)]
    tags = "".join(f'<link rel="{rel}" href="{href}"/>' for rel, href in links)
    return f"<entry>{tags}<content>{content}</content></entry>\n"


def write_green_button(watts: pl.DataFrame, folder: Path) -> Path:
    milliwatt_hours = (pl.col("mains").mean() * 500).round().cast(pl.Int64)
    days = (
        watts.group_by_dynamic("time", every="30m")
        .agg(milliwatt_hours)
        .group_by(day=pl.col("time").dt.date(), maintain_order=True)
        .agg(text=pl.format(_READING, pl.col("time").dt.epoch("s"), "mains").str.join("\n"))
    )
    entries = [
        _entry(
            f"<UsagePoint {_ESPI}><ServiceCategory><kind>0</kind></ServiceCategory></UsagePoint>",
            _POINT,
            f"{_POINT}/MeterReading",
        ),
        _entry(f"<MeterReading {_ESPI}/>", f"{_POINT}/MeterReading/1", _BLOCKS, _TYPE),
        _entry(
            f"<ReadingType {_ESPI}><accumulationBehaviour>4</accumulationBehaviour><commodity>1</commodity>"
            "<flowDirection>1</flowDirection><intervalLength>1800</intervalLength>"
            "<powerOfTenMultiplier>-3</powerOfTenMultiplier><uom>72</uom></ReadingType>",
            _TYPE,
        ),
        *(
            _entry(f"<IntervalBlock {_ESPI}>{text}</IntervalBlock>", f"{_BLOCKS}/{number}")
            for number, text in enumerate(days["text"], 1)
        ),
    ]
    path = folder / "green_button.xml"
    feed = f'<feed xmlns="http://www.w3.org/2005/Atom">\n{"".join(entries)}</feed>\n'
    path.write_text(f'<?xml version="1.0" encoding="UTF-8"?>\n{feed}')
    return path
