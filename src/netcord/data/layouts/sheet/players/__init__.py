"""Who played: the columns of each side, and the names in their cells."""
