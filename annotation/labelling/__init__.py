"""What an annotator does, and how work is dealt out. Queries start from their own rows."""
