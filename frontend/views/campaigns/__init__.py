"""Starting a campaign, and managing it."""
