"""How the site itself is doing."""
