"""What the frameworks do, as tables."""
