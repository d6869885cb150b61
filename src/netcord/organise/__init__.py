"""What an organiser keeps and plans: standings, seeded brackets, boxes and social pairings."""
