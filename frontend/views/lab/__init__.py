"""The sense lab, and the parses that it reads."""
