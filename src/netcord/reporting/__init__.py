"""Charts, and the season report that holds them."""
