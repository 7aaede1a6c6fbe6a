"""`make bench`: each module here has `rows()`, which yields ratios against a peer in the same run."""
