"""Agreement, on screen and as files."""
