def pytest_make_parametrize_id(val, argname):
    """Gzipped bytes hold the time of day, and the workers must agree on each test's name."""
    return argname if isinstance(val, bytes) else None
