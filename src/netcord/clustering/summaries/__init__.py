"""The fitted models as tables, and their groups in words."""
