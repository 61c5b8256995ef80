"""How far settling sees. Within these, how reports were cut into batches cannot matter."""

from upandabout.model.clock import HOUR, MINUTE

LOOKS_BACK = 6 * HOUR
"""A reading depends on no report that is older by more than this."""
REACHES_BACK = 15 * MINUTE
"""A report changes no reading that is older by more than this."""
MEMORY = LOOKS_BACK - HOUR
"""How far back any one rule looks. The rest is for a report's neighbours, and for rules that build on it."""
