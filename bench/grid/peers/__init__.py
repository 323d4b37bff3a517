"""The peers' side of the benchmark. Each runs in a process of its own.

A peer is given packed tables (see `bench.grid.corpus.pack`). For each it prints one line of
numbers: its CPU seconds, then the out-of-fold risk of every row.
"""
