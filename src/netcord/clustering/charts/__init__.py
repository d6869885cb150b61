"""Charts of clusters and blocks."""
