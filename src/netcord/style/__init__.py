"""How players play, apart from how well: serve and return traits, and the speed of courts."""
