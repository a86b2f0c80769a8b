"""A kit for the paper that presents a release, made from the release's file alone."""
