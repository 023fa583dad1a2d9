"""What can be said of the features themselves, singly and in sets."""
