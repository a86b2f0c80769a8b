"""What each reader of raw text yields."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from core import limits
from core.errors import FileError
from core.text import composed
from core.translation import gettext as _

# A terminal's colours, soft hyphens, zero-width spaces, and controls that are not white space.
_INVISIBLE = re.compile(r"\x1b\[[0-9;]*m|[\xad\u200b\ufeff\x00-\x08\x0e-\x1b\x7f]")


class Paragraph(NamedTuple):
    """A stretch of text that no sentence runs out of."""

    text: str
    line: int
    metadata: Mapping[str, str] = {}


def tidy(text: str) -> str:
    return " ".join(composed(_INVISIBLE.sub("", text)).split())


def check_length(text: str, file: str, line: int) -> None:
    if len(text) > limits.PARAGRAPH_CHARACTERS:
        cause = _("this paragraph has more than %(most)d characters; split it")
        raise FileError(file, cause % {"most": limits.PARAGRAPH_CHARACTERS}, line)
