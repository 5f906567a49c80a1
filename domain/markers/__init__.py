"""Credit lines, and the markers that customers sign within them."""
