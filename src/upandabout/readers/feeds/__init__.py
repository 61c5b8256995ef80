"""The one path from any format's rows to readings: units, intervals, registers and repeats."""
