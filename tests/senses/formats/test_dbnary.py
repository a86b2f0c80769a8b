import bz2
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import FileError
from senses.formats import Selection, read_inventory
from tests.data import public_data

PREFIXES = """\
@prefix dbnary: <http://kaiko.getalp.org/dbnary#> .
@prefix dcterms: <http://purl.org/dc/terms/> .
@prefix fra: <http://kaiko.getalp.org/dbnary/fra/> .
@prefix lexinfo: <http://www.lexinfo.net/ontology/2.0/lexinfo#> .
@prefix ontolex: <http://www.w3.org/ns/lemon/ontolex#> .
@prefix rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
"""


def sense(number, entry, gloss, more=""):
    return (
        f"<http://kaiko.getalp.org/dbnary/fra/__ws_{number}_{entry}>\n"
        f'dbnary:senseNumber "{number}" ; skos:definition [ rdf:value "{gloss}"@fr ] {more} .'
    )


BLOCKS = [
    """fra:clore__verb__1 a ontolex:LexicalEntry ; lexinfo:partOfSpeech lexinfo:verb ;
      ontolex:canonicalForm fra:__cf_clore__verb__1 ;
      ontolex:sense fra:__ws_10_clore__verb__1, fra:__ws_1a_clore__verb__1,
        fra:__ws_2_clore__verb__1, fra:__ws_2.1_clore__verb__1, fra:__ws_1_clore__verb__1 .""",
    'fra:__cf_clore__verb__1 ontolex:writtenRep "clore"@fr .',
    sense(1, "clore__verb__1", "Fermer.", "; dbnary:synonym fra:mettre_fin"),
    sense("1a", "clore__verb__1", "(Vieilli) (Droit) Fermer (un acte)."),
    sense(
        2,
        "clore__verb__1",
        "Finir.",
        '; skos:example [ rdf:value "Il a clos."@fr ; dcterms:bibliographicCitation "Moi" ]',
    ),
    sense("2.1", "clore__verb__1", "Finir un compte."),
    sense(10, "clore__verb__1", "Entourer."),
    """<http://kaiko.getalp.org/dbnary/fra/s’agir__verb__1> dbnary:partOfSpeech "-verb-" ;
      rdfs:label "s’agir"@fr ;
      ontolex:sense <http://kaiko.getalp.org/dbnary/fra/__ws_1_s’agir__verb__1> .""",
    sense(1, "s’agir__verb__1", "Être en question."),
    """fra:mur__nom__1 lexinfo:partOfSpeech lexinfo:noun ; rdfs:label "mur"@fr ;
      ontolex:sense fra:__ws_1_mur__nom__1 .""",
    sense(1, "mur__nom__1", "Paroi."),
]


def read(folder, blocks=BLOCKS, pack=bytes, encoding="utf-8", **options):
    path = folder / "dump"
    path.write_bytes(pack((PREFIXES + "\n".join(blocks)).encode(encoding)))
    return list(read_inventory(path, **options))


def test_senses_keep_their_keys_in_the_dictionarys_order(tmp_path):
    notes = Counter()
    clore, agir = read(tmp_path, selection=Selection("fr", ("VERB",)), notes=notes)
    assert [(sense.number, sense.parent) for sense in clore.senses] == [
        ("1", ""),
        ("1a", "__ws_1_clore__verb__1"),
        ("2", ""),
        ("2.1", "__ws_2_clore__verb__1"),
        ("10", ""),
    ]
    assert (agir.lemma, agir.senses[0].key) == ("agir", "__ws_1_s’agir__verb__1")
    assert agir.senses[0].pronominal
    assert notes == {"entries of another part of speech": 1}


def test_tags_examples_and_synonyms_are_kept(tmp_path):
    clore = read(tmp_path)[0]
    first, refined, second = clore.senses[:3]
    assert first.synonyms == ("mettre fin",)
    assert (refined.tags, refined.gloss) == (("Vieilli", "Droit"), "Fermer (un acte).")
    (example,) = second.examples
    assert (example.text[example.start : example.end], example.source) == ("clos", "Moi")
    assert clore.url == "https://fr.wiktionary.org/wiki/clore"


def entry(name, heading, *numbers):
    senses = ", ".join(f"<http://kaiko.getalp.org/dbnary/fra/__ws_{n}_{name}>" for n in numbers)
    label = f'rdfs:label "{name}"@fr ; dbnary:partOfSpeech "{heading}"'
    return f"fra:{name} {label} ; ontolex:sense {senses} ."


@pytest.mark.parametrize("heading", ["verbe pronominal", "verb-pr", "verbe pr"])
def test_an_entry_typed_pronominal_is_a_verb_and_its_example_is_not_a_translation(
    tmp_path, heading
):
    example = '; skos:example [ rdf:value "He hides."@en, "Il se tapit."@fr ]'
    (found,) = read(tmp_path, [entry("tapir", heading, 1), sense(1, "tapir", "Cacher.", example)])
    assert (found.pos, found.senses[0].pronominal) == ("VERB", True)
    assert [example.text for example in found.senses[0].examples] == ["Il se tapit."]


def test_a_heading_of_tags_alone_hands_them_down_through_french_numbers(tmp_path):
    glosses = {"1": "(Pronominal) :", "1.a": "A.", "1.a.iv": "B.", "1.a.v": "C.", "2": "(Rare)"}
    blocks = [sense(number, "tapir", gloss) for number, gloss in glosses.items()]
    notes = Counter()
    (found,) = read(tmp_path, [entry("tapir", "-verb-", *glosses), *blocks], notes=notes)
    assert [(s.number, s.tags, s.parent, s.pronominal) for s in found.senses] == [
        ("1.a", ("Pronominal",), "", True),
        ("1.a.iv", (), "__ws_1.a_tapir", True),
        ("1.a.v", (), "__ws_1.a_tapir", True),
    ]
    assert notes == {"senses without a definition": 1}


@given(st.permutations(BLOCKS))
def test_order_and_compression_change_nothing(tmp_path_factory, blocks):
    folder = tmp_path_factory.getbasetemp()
    assert read(folder, blocks, bz2.compress, "utf-8-sig") == read(folder)


def test_the_real_entry_is_refused_because_it_has_no_definitions():
    with pytest.raises(FileError, match=r"senses without a definition \(3\)"):
        list(read_inventory(public_data("wiktionary/dbnary/one-noun.ttl")))


def test_broken_turtle_is_refused_with_its_line(tmp_path):
    with pytest.raises(FileError, match="line 9: this is not valid Turtle"):
        read(tmp_path, ["fra:a unknown:b fra:c ."])


def test_another_encoding_is_refused_with_its_line(tmp_path):
    with pytest.raises(FileError, match=r"line 9: .*UTF-8"):
        read(tmp_path, ['fra:a rdfs:label "été"@fr .'], encoding="cp1252")


def test_an_archive_cut_short_is_refused(tmp_path):
    blocks = [f'fra:a rdfs:label "{number}" .' for number in range(20_000)]
    with pytest.raises(FileError, match="cut short"):
        read(tmp_path, blocks, lambda content: bz2.compress(content, 1)[:-20])


def test_progress_rises_through_both_stages(tmp_path):
    shares = []
    read(tmp_path, progress=lambda done, total: shares.append(done / total))
    assert shares == sorted(shares)
    assert (shares[0], shares[-1]) == (0.5, 1)


def test_a_string_that_never_ends_is_refused(tmp_path):
    with pytest.raises(FileError, match="not valid Turtle"):
        read(tmp_path, ['fra:a rdfs:label """' + "x" * 17_000_000])
