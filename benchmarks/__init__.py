"""Speed and accuracy figures. Run `python -m benchmarks`."""
