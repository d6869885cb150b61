"""From files in any layout to one typed table of matches."""
