"""Reading hand logs as people save them."""
