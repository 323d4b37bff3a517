"""The one error type of the benchmarks."""


class BenchError(Exception):
    """A failure that is shown as its message alone."""
