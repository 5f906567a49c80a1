"""Each gaming day's sums, in which alerts look for patterns that go on over days."""
