"""Reports, each defined once for every format."""
