"""Plain data and small tools that every layer may use."""
