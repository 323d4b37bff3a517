"""The benchmarks of `faultgrid locate`."""
