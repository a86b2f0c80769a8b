"""Programs that answer a campaign's items: their predictions, and their scores against the gold."""
