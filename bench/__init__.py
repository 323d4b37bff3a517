"""Benchmarks of faultgrid beside its peers, one package per job."""
