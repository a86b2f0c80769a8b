"""A campaign's tagger apart from the site: its ranking, its folder, and its spaCy component."""
