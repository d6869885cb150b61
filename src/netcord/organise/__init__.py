"""What an organiser plans next: seeded brackets, boxes and social pairings."""
