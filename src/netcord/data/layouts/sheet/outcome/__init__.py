"""Who won, by what score, and how the match ended."""
