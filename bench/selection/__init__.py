"""The benchmark of `faultgrid tests`."""
