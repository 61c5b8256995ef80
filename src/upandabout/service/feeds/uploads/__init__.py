"""The parts of `upload`. The child process imports this, so it must stay light."""
