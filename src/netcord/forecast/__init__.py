"""Who will win: the skill model, match and draw odds, and the backtest."""
