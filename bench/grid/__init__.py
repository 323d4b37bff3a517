"""The speed and the scores of `faultgrid grid`."""
