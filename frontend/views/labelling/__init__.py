"""The annotator's pages, and what becomes of their flags."""
