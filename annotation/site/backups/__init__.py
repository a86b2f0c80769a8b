"""A whole installation in one file, and back. docs/formats.md describes the file."""
