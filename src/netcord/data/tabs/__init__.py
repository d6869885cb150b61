"""A file of any kind as tabs of cells, before anything is known of what they mean."""
