"""The benchmark of `faultgrid predict` and `faultgrid recommend`."""
