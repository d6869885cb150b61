"""The model of tour singles: a Kalman filter on level, form and surface skills."""
