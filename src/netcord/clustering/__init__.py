"""Who plays like whom: attributes, styles, entries, and the models side by side."""
