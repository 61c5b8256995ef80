"""From stored reports, through the engine, to days, alerts and how a home stands."""
