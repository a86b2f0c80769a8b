"""Model-written sentences of three senses. Those of one sense share most of their words."""

from tests.builders import make_corpus

SENSES = {
    "Avoir sur soi.": "Marie [porte] une robe de laine bleue au {}.",
    "Avoir pour objet.": "Ce long débat [porte] sur notre budget du {}.",
    "Soutenir un poids.": "Un vieux mulet [portait] les lourds sacs chaque {}.",
}
DAYS = ("lundi", "mardi", "mercredi", "jeudi", "vendredi", "samedi", "dimanche", "matin")


def porter_corpus(name="texts"):
    lines = [("porter", text.format(day)) for text in SENSES.values() for day in DAYS]
    return make_corpus([*lines, ("tenir", "Il [tient] bon."), ("tenir", "Ça [tient].")], name)
