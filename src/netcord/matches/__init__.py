"""The table of matches, and what every analysis asks of it: who, when and how often."""
