"""Setting a campaign up: its sample, its members, its guidelines and its status."""
