"""What French Wiktionary's usual templates show. Names are in lower case."""

import re
from collections.abc import Callable
from dataclasses import dataclass

_HIDDEN = re.compile(
    r"r|r:.*|réf ?\??|ébauche.*|import.*|source ?\??|exemple|pron|\?|\*|cf|voir|voir-conj|ancre"
    r"|préciser|vérifier|trier|désabrévier|créer-séparément|lien-ancre-étym|laé|lien pronominal"
)
_LANGUAGE_CODE = re.compile(r"[a-z]{2,3}")
_TAG_NAMES = {
    "absol": "absolument",
    "analogie": "par analogie",
    "fam": "familier",
    "fig": "figuré",
    "i": "intransitif",
    "impers": "impersonnel",
    "intrans": "intransitif",
    "par ext": "par extension",
    "part": "en particulier",
    "partic": "en particulier",
    "particulier": "en particulier",
    "péj": "péjoratif",
    "popu": "populaire",
    "prnl": "pronominal",
    "pronl": "pronominal",
    "réciproque2": "réciproque",
    "réfl": "réfléchi",
    "sout": "soutenu",
    "spéc": "spécialement",
    "t": "transitif",
    "tr-dir": "transitif direct",
    "tr-indir": "transitif indirect",
    "trans": "transitif",
    "vulg": "vulgaire",
}
# Each argument of these is a tag.
_TAG_LISTS = (
    *("info lex", "term", "terme", "contexte", "emploi", "registre"),
    *("région", "régional", "régionalisme"),
)
_AUTHOR_FIELDS = ("auteur", "auteur1", "prénom", "prénom1", "nom", "nom1")
_WORK_FIELDS = ("titre", "éditeur", "périodique", "journal", "site", "année", "date")
_SIGNS = {
    "'": "’",
    "!": "|",
    "=": "=",
    ",": ",",
    "…": "[…]",
    "apjc": "apr. J.-C.",
    "avjc": "av. J.-C.",
    "note": "Note :",
    "usage": "Note d’usage :",
}


@dataclass(frozen=True, slots=True)
class Call:
    """A template as it is written, with the text of its arguments. Empty ones are left out."""

    name: str
    values: list[str]
    named: dict[str, str]

    def value(self, position: int, default: str = "") -> str:
        return self.values[position] if position < len(self.values) else default


def is_hidden(name: str) -> bool:
    """Tell references, requests to editors and the like, which are no part of the text."""
    return bool(_HIDDEN.fullmatch(name.lower()))


def wording(call: Call) -> str | None:
    """The words that a template adds to a sentence, or None if it is not known to add any."""
    if "titre" in call.named:
        return _citation(call)
    name = call.name.lower()
    if name in _SIGNS:
        return _SIGNS[name]
    return next((show(call) for names, show in _WORDINGS if names.fullmatch(name)), None)


def usage_tags(call: Call) -> list[str]:
    """Read a template as the tags that open a definition."""
    return [_capital(tag) for tag in _tags(call) if tag != "?"]


def shown(call: Call) -> str:
    """What a template shows inside a sentence. An unknown one shows its argument, or its name."""
    if (words := wording(call)) is not None:
        return words
    is_tag = call.name.lower() in (*_TAG_LISTS, "lexique", "siècle", "date", "circa")
    if call.values and not is_tag and not _LANGUAGE_CODE.fullmatch(call.values[0]):
        return call.values[0]
    tags = usage_tags(call)
    return f"({', '.join(tags)})" if tags else ""


def _tags(call: Call) -> list[str]:
    name, values = call.name.lower(), call.values
    if name == "lexique":
        return values[:-1] or values  # The language's code comes last.
    if name in _TAG_LISTS and (listed := [value for value in values if value != "fr"]):
        return [call.named["libellé"]] if "libellé" in call.named else listed
    if name == "siècle":
        return [re.sub(r"\b[IVX]+\b", r"\g<0>e siècle", " – ".join(values))] if values else []
    if name in ("date", "circa"):
        return [value if name == "date" else f"vers {value}" for value in values[:1]]
    details = values[1:] if _LANGUAGE_CODE.fullmatch(call.value(0)) else values
    if name.endswith("+"):
        details = details + [call.named[key] for key in call.named if re.fullmatch(r"[ac]\d", key)]
        return [" avec ".join(filter(None, [name[:-1], " ou ".join(details)]))]
    return [" ".join([_TAG_NAMES.get(name, call.name), *details])]


def _citation(call: Call) -> str:
    author = " ".join(call.named[field] for field in _AUTHOR_FIELDS if field in call.named)
    work = [call.named.get(field, "") for field in _WORK_FIELDS]
    page = call.named.get("page") or call.named.get("passage")
    return ", ".join(filter(None, [author, *work, f"page {page}" if page else ""]))


def _pointer(call: Call) -> str:
    """`{{variante de|fuire}}`, `{{forme pronominale|fuir}}`."""
    name = call.name.replace(" ortho ", " orthographique ").removesuffix(" de")
    word = call.named.get("dif", call.value(0))
    return f"{_capital(name)} de {word}" if word else _capital(call.name)


def _quantity(call: Call) -> str:
    """`{{unité|2.5|km|2}}`: after the number, a whole number is the power of the unit before it."""
    units = (f"^{unit}" if unit.lstrip("-").isdecimal() else f" {unit}" for unit in call.values[1:])
    return call.value(0).replace(".", ",") + "".join(units).replace("^2", "²").replace("^3", "³")


def _capital(text: str) -> str:
    return text[:1].upper() + text[1:]


_SHOW: dict[str, Callable[[Call], str]] = {
    r"l|lien|pc|smcp|petites capitales|nobr|exp|in|indice|graphie|couleur": (
        lambda call: call.named.get("dif", call.value(0))
    ),
    # These underline a doubtful passage, if they are given one.
    r"r[eé]fn[eé]c|référence nécessaire|refsou": lambda call: call.value(0),
    r"w|ws|wsp|wd|lang": lambda call: call.value(1, call.value(0)),
    r"nom w pc": lambda call: " ".join(call.values[:2]),
    r"citation/.*": lambda call: ", ".join(call.name.split("/")[1:]),
    r"e|er|re|ère|ème|o": lambda call: call.value(0, call.name),
    r"\d+(e|er|re|o)|[ivx]+(e|er)|mme|mlle|mgr|dr|m\.|mm\.|n°": (
        lambda call: " ".join([call.name, *call.values[:1]])
    ),
    r"numéro": lambda call: " ".join(["n°", *call.values[:1]]),
    r"siècle2": lambda call: f"{call.value(0)}e",
    r"sic( !)?": lambda call: "[sic]",
    r"phon|phono|pron-api": lambda call: f"[{call.value(0).strip('/')}]",
    r"incise": lambda call: f"— {call.value(0)}" + (" —" if len(call.values) < 2 else ""),
    r"fchim|formule chimique": lambda call: "".join(call.values),
    r"unité|nombre": _quantity,
    r"formatnum:.*": lambda call: call.name.partition(":")[2].replace(".", ","),
    r"variante.*|.* de|forme pronominale": _pointer,
}
_WORDINGS = [(re.compile(names), show) for names, show in _SHOW.items()]
