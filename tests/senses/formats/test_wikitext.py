from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import FileError
from senses.formats import Selection, read_inventory
from senses.formats.wikitext import page_entries
from tests.data import public_data

HEAD = "== {{langue|fr}} ==\n=== {{S|verbe|fr}} ===\n"
PIECES = [
    "{{",
    "}}",
    "[[",
    "]]",
    "|",
    "'''",
    "''",
    "\n#",
    "\n#*",
    "#",
    "<ref>",
    "exemple",
    " fuit ",
    "unité",
    "siècle",
    "titre=",
]


def page(name, **selection):
    path = public_data(f"wiktionary/wikitext/{name}.wiki")
    return list(read_inventory(path, selection=Selection(**selection)))


def senses(body):
    entries = page_entries("fuir", HEAD + body, Selection(), Counter())
    return [sense for entry in entries for sense in entry.senses]


@pytest.mark.parametrize(
    ("name", "count", "examples"),
    [("colliger", 2, 6), ("employer", 3, 11), ("geler", 11, 13), ("minuter", 2, 3)],
)
def test_real_pages_give_their_senses_and_every_target(name, count, examples):
    (entry,) = page(name)
    targets = [e.text[e.start : e.end] for sense in entry.senses for e in sense.examples]
    assert (entry.lemma, len(entry.senses), len(targets)) == (name, count, examples)
    assert all(target.isalpha() and target[0] == name[0] for target in targets)
    assert not any(sense.pronominal for sense in entry.senses)


def test_tags_and_sources_are_parted_from_the_text():
    sense = page("employer")[0].senses[1]
    assert sense.tags == ("Spécialement", "Grammaire")
    assert sense.gloss.startswith("S’en servir en parlant")
    assert sense.examples[0].source.startswith("Fortuné du Boisgobey, Double-Blanc, Paris")


def test_a_line_of_tags_alone_heads_its_sub_senses():
    by_number = {sense.number: sense for sense in page("base")[0].senses}
    assert "4" not in by_number
    assert by_number["4a"].tags == ("Mathématiques", "Géométrie")
    assert by_number["4a2"].parent == "__ws_4a_base__nom__1"
    assert by_number["3"].gloss.startswith("Désigne le piédestal")


def test_another_language_is_read_on_request():
    assert [s.gloss for s in page("colliger", language="ia")[0].senses] == [
        "Collectionner.",
        "Cueillir.",
    ]


@pytest.mark.parametrize("name", ["gelent", "suis", "base"])
def test_a_page_whose_verbs_are_inflected_forms_is_refused(name):
    with pytest.raises(FileError, match="inflected forms"):
        page(name, pos=("VERB",))


@pytest.mark.parametrize(
    ("line", "tags", "gloss"),
    [
        ("''(Rare)'' {{fig|fr}} [[partir|Partir]].<ref>Note</ref>", ("Rare", "Figuré"), "Partir."),
        ("{{variante de|fuire|fr}}.", (), "Variante de fuire."),
        ("{{lien|partir|fr}} vite&nbsp;! {{R|TLFi}}<!-- à voir -->", (), "partir vite\xa0!"),
        ("Partir {{familier|fr}} au {{w|Paris (ville)|Paris}}", (), "Partir (Familier) au Paris"),
        ("{{réfl|fr}} {{phonétique|fr}} Dire.{{réf|1}}", ("Réfléchi", "Phonétique"), "Dire."),
        ("{{t|fr}} ou {{tr-indir|fr}} Aller.", ("Transitif", "Transitif indirect"), "Aller."),
        ("{{forme pronominale|enfuir|fr}}.", (), "Forme pronominale de enfuir."),
        ("{{Variante ortho de|fuyr|fr}}", (), "Variante orthographique de fuyr"),
        ("{{cf|partir|lang=fr}}", (), "→ voir partir"),
        ("{{refnec|lang=fr}} {{refnec|Filer}}. {{réf ?}} {{cf|partir}}", (), "Filer."),
        ("Couvrir {{unité|2.5|km|2}} en 50 {{avJC}}", (), "Couvrir 2,5 km² en 50 av. J.-C."),
        ("Quitter l{{'}}abri {{incise|vite}} à pied", (), "Quitter l’abri — vite — à pied"),
        ("{{siècle|XVI}} {{date|1540}} {{date|?}} A.", ("XVIe siècle", "1540"), "A."),
        ("{{contexte|rare|soutenu}} A.", ("Rare", "Soutenu"), "A."),
        ("{{argot|fr|scolaire}} {{lexique|jeux|fr}} A.", ("Argot scolaire", "Jeux"), "A."),
        ("{{transitif+|fr|de}} A.", ("Transitif avec de",), "A."),
        ("{{transitif+|fr|a1=à}} A.", ("Transitif avec à",), "A."),
    ],
)
def test_markup_becomes_what_a_reader_sees(line, tags, gloss):
    (sense,) = senses(f"# {line}")
    assert (sense.tags, sense.gloss) == (tags, gloss)


def test_a_pronominal_form_line_and_the_synonyms_of_a_lone_sense_are_kept():
    (sense,) = senses("'''se fuir''' {{prnl|fr}}\n# A.\n==== {{S|synonymes}} ====\n* [[éviter]]")
    assert (sense.pronominal, sense.synonyms) == (True, ("éviter",))


@pytest.mark.parametrize(
    ("heading", "form_line", "pronominal"),
    [
        ("verbe", "'''fuir''' {{réfl}}", True),
        ("Verbe", "'''se fuir'''", True),
        ("verbe", "{{se|fr}}'''fuir'''", True),
        ("verbe pronominal", "'''fuir'''", True),
        ("verb-pr", "", True),
        ("verbe", "'''fuir''' {{tr-dir|fr}} ou {{prnl|fr}}", False),
        ("verbe", "'''fuir''' {{pron|fɥiʁ|fr}} {{lien pronominal}}", False),
    ],
)
def test_an_entry_is_pronominal_by_its_heading_or_its_form_line(heading, form_line, pronominal):
    text = f"{HEAD.replace('verbe', heading)}{form_line}\n# A."
    (entry,) = page_entries("fuir", text, Selection(), Counter())
    assert (entry.pos, entry.senses[0].pronominal) == ("VERB", pronominal)


def test_a_sense_without_a_definition_is_counted_and_a_heading_is_not():
    notes = Counter()
    text = HEAD + "# {{désuet|fr}} {{ébauche-déf|fr}}\n# {{pronominal|fr}}\n## A."
    (entry,) = page_entries("fuir", text, Selection(), notes)
    assert [sense.number for sense in entry.senses] == ["2a"]
    assert notes == {"senses without a definition": 1}


def test_synonyms_go_to_the_sense_or_group_that_the_page_numbers():
    found = senses(
        "# A.\n# {{prnl|fr}}\n## B.\n## C.\n# D.\n==== {{S|synonymes}} ====\n* [[nul]]\n"
        "* {{lien|un|fr}} (1)\n{{(|Groupe|2}}\n* [[deux]]\n{{)}}\n; Fin (sens 3)\n* [[trois#fr|3]]"
    )
    assert [sense.synonyms for sense in found] == [("un",), ("deux",), ("deux",), ("trois",)]


def test_an_example_is_parted_from_its_source_however_they_are_written():
    (sense,) = senses(
        "# A.\n#* ''Il fuit.'' — {{source|Moi}}\n#* {{Exemple|lang=fr|Il fuit.|source="
        "{{ouvrage|prénom=Ana|nom=Roux|titre=Récits|année=1900|page=3}}}}"
    )
    assert [(example.text, example.source) for example in sense.examples] == [
        ("Il fuit.", "Moi"),
        ("Il fuit.", "Ana Roux, Récits, 1900, page 3"),
    ]


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_broken_markup_does_not_spill_into_the_next_sense(noise):
    found = senses(f"# A {noise}\n# Dernier.")
    assert found[-1].gloss == "Dernier."
    assert len({sense.key for sense in found}) == len(found)
