"""Facts about players and events: matches, careers, meetings, upsets, runs and standings."""
