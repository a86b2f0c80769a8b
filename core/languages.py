"""Language codes, and which language's rules a text gets. An unstated language is ""."""

import re

from core.errors import PolysemeError
from core.text import fold
from core.translation import gettext as _

FRENCH = "fr"

# The languages that have rules of their own, as files and people also name them.
_NAMES = {
    FRENCH: "fra fre french francais",
    "de": "deu ger german deutsch allemand",
    "en": "eng english anglais",
    "es": "spa spanish espanol espagnol",
    "hu": "hun hungarian magyar hongrois",
    "it": "ita italian italiano italien",
    "ja": "jpn japanese japonais",
    "nl": "nld dut dutch nederlands neerlandais",
    "pt": "por portuguese portugues portugais",
    "th": "tha thai",
    "zh": "zho chi chinese chinois",
}
_CODES = {name: code for code, names in _NAMES.items() for name in names.split()}


def language_code(name: str) -> str:
    """Return `fr` for `FR`, `fr-CA`, `fr_FR`, `fra` or `français`."""
    code = fold(name[:35]).replace("-", " ").partition(" ")[0]
    return _CODES.get(code, code)


def checked_language(name: str) -> str:
    """Return the code of the language that a person typed, or refuse what is none."""
    code = language_code(name)
    if name.strip() and not re.fullmatch("[a-z]{2,3}", code):
        message = _("“%(name)s” is not a language code. Use one such as fr, de or en.")
        raise PolysemeError(message % {"name": name[:35]})
    return code


def takes_french_rules(code: str) -> bool:
    """French rules also run where no language is stated, as in most French files."""
    return code in (FRENCH, "")
