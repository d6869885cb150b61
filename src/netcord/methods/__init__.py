"""Statistical methods: arrays in, results out. Nothing here knows about tennis."""
