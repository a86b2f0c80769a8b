"""Training a small encoder on a corpus of the site."""
