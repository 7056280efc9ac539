"""What the three graphs share."""
