"""The database engine for PostgreSQL. Django looks for its class in `base`."""
