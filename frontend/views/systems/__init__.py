"""Pages about systems: bringing them in, and reading their scores."""
