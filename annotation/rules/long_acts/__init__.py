"""Acts that change thousands of items at once, and let labelling go on meanwhile."""

from annotation.rules.long_acts.rehearsal import Untold, at_once

__all__ = ["Untold", "at_once"]
