"""The states of items and slots, their transitions, the locks, and who may see or label what."""
