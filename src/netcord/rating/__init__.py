"""Season ratings from games won and lost: z, Melo and Melog."""
