"""What held-out predictions show: metrics, gains, curves and risk groups."""
