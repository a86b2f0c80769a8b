"""One line of French Wiktionary's wikitext as plain text, without expanding its templates."""

import re

import mwparserfromhell
from mwparserfromhell.nodes import ExternalLink, HTMLEntity, Node, Tag, Template, Text, Wikilink

from senses.formats import templates
from senses.formats.targets import Span

_HIDDEN_LINK = re.compile(r"(?i)\s*(fichier|file|image|catégorie|category):")
_QUOTES = re.compile(r"('{5}|'{3}(?!')|'{2}(?!'))")
_TYPED_TAG = re.compile(r"\s*(?:''\(([^()]{1,60})\)''|\(''([^()]{1,60})''\))")
# Stands for an apostrophe that was written as an entity, and so starts no bold or italic.
_APOSTROPHE = "\0"
_BETWEEN_TAGS = re.compile(r"[\s,]*(?:(?:ou|et|/)\s*)?")


def parse(wikitext: str) -> list[Node]:
    """Split a line into text, links and templates. Bold and italic quotes stay in the text."""
    return list(mwparserfromhell.parse(wikitext, skip_style_tags=True).nodes)


def template_name(node: Node) -> str:
    """Return the name of a template in lower case, or "" for anything else."""
    return _name(node).lower() if isinstance(node, Template) else ""


def argument(template: Node, name: str) -> list[Node]:
    """Return the nodes of a template's argument; positional ones are named 1, 2…"""
    if isinstance(template, Template) and template.has(name):
        return list(template.get(name).value.nodes)
    return []


def plain(nodes: list[Node]) -> str:
    """Return the text that a reader would see."""
    return with_bold(nodes)[0]


def with_bold(nodes: list[Node]) -> tuple[str, list[Span]]:
    """Return the text that a reader would see, and its spans in bold."""
    text, edges = "", []
    for piece in _QUOTES.split(re.sub(r"[ \t\n]+", " ", _render(nodes)).strip()):
        if piece in ("'''", "'''''"):
            edges.append(len(text))
        elif piece != "''":
            text += piece.replace(_APOSTROPHE, "'")
    return text, list(zip(edges[::2], edges[1::2], strict=False))


def split_tags(wikitext: str) -> tuple[list[str], str]:
    """Part a definition into the usage tags that open it and its gloss, which may be empty."""
    tags: list[str] = []
    written = parse(wikitext)
    nodes = [node for node in written if not _is_hidden(node)]
    while nodes:
        if (found := _tags(nodes[0])) is not None:
            tags += found
            del nodes[0]
        elif _BETWEEN_TAGS.fullmatch(str(nodes[0])):
            del nodes[0]
        elif isinstance(nodes[0], Text) and (typed := _TYPED_TAG.match(nodes[0].value)):
            tags.append(typed[1] or typed[2])
            nodes[0] = Text(nodes[0].value[typed.end() :])
        else:
            break
    gloss = plain(nodes).lstrip("-–—: ")
    return tags, gloss if re.search(r"\w", gloss) else _cross_reference(written)


def tags_among(wikitext: str) -> list[str]:
    """Return the usage tags of a line, wherever they stand."""
    shown = (node for node in parse(wikitext) if not _is_hidden(node))
    return [tag for node in shown for tag in _tags(node) or ()]


def linked_words(wikitext: str) -> list[str]:
    """Return the words that a line links to, by brackets or by a template."""
    words = []
    for node in parse(wikitext):
        if isinstance(node, Wikilink) and ":" not in str(node.title):
            words.append(str(node.title).partition("#")[0])
        elif template_name(node) in ("l", "lien"):
            words.append(plain(argument(node, "1")))
    return words


def _cross_reference(nodes: list[Node]) -> str:
    """`{{cf}}` is left out of a definition, unless it is all of it."""
    pointers = (node for node in nodes if template_name(node) == "cf")
    words = [word for node in pointers if isinstance(node, Template) for word in _call(node).values]
    return f"→ voir {', '.join(words)}".replace(_APOSTROPHE, "'") if words else ""


def _is_hidden(node: Node) -> bool:
    if isinstance(node, Wikilink):
        return bool(_HIDDEN_LINK.match(str(node.title)))
    return templates.is_hidden(template_name(node))


def _tags(node: Node) -> list[str] | None:
    """Any template that is not known to add words is a usage tag."""
    if not isinstance(node, Template):
        return None
    call = _call(node)
    words = templates.wording(call)
    if words is None:
        return [tag.replace(_APOSTROPHE, "'") for tag in templates.usage_tags(call)]
    return None if words else []


def _name(template: Template) -> str:
    return str(template.name).replace("_", " ").strip().removeprefix("Modèle:")


def _call(template: Template) -> templates.Call:
    texts = {str(one.name).strip(): _render(one.value.nodes).strip() for one in template.params}
    named = {name: text for name, text in texts.items() if text}
    values = [named.pop(str(position), "") for position in range(1, 9)]
    return templates.Call(_name(template), list(filter(None, values)), named)


def _render(nodes: list[Node]) -> str:
    return "".join(_render_one(node) for node in nodes if not _is_hidden(node))


def _render_one(node: Node) -> str:
    match node:
        case Text():
            return str(node.value)
        case HTMLEntity():
            return str(node.normalize()).replace("'", _APOSTROPHE)
        case Wikilink():
            return _render(node.text.nodes) if node.text else str(node.title).partition("#")[0]
        case ExternalLink():
            return _render(node.title.nodes) if node.title else str(node.url)
        case Tag() if node.tag != "ref":
            return _render(node.contents.nodes) if node.contents else " "
        case Template():
            return templates.shown(_call(node))
    return ""
