"""The parts of the season report: what is found, and how each section shows it."""
