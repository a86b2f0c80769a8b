"""Bringing files in: upload, preview, then a job."""
