"""Charts as Vega-Lite specifications: the same in the page, in print and in a notebook."""
