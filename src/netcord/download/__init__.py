"""Getting current results. Nothing else in netcord touches the network."""
