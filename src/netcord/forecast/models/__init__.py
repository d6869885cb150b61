"""The skill models, and what the rest of the package asks of any of them."""
