"""Anyone's own table of results. A header proposes what a column is, and its cells must agree."""
