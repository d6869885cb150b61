"""The rules of tennis: formats, levels and rounds. Holds no data."""
