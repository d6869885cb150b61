"""What all charts share. A chart is a Vega-Lite specification, kept beside its result."""
