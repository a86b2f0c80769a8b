"""What an administrator needs to know of a running site: its workers, queues and services."""
