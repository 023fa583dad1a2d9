"""What is done to the measurements before they are ranked or modelled."""
