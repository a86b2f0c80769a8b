import bz2
import json
import unicodedata
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import FileError, PolysemeError
from senses.formats import Selection, read_inventory
from tests.data import public_data

JSON = st.recursive(
    st.none() | st.integers() | st.text(max_size=3),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(st.sampled_from(["glosses", "examples", "text", "tags", "word"]), inner)
    ),
    max_leaves=6,
)


def entry(word, *glosses, **fields):
    senses = [{"glosses": gloss if isinstance(gloss, list) else [gloss]} for gloss in glosses]
    return {
        "word": word,
        "pos": "verb",
        "lang_code": "fr",
        "lang": "Français",
        "senses": senses,
    } | fields


def read(folder, *records, **options):
    path = folder / "dump.jsonl"
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return list(read_inventory(path, **options))


def keys(entries):
    return [sense.key for entry in entries for sense in entry.senses]


def test_the_verb_extract_gives_every_lemma_and_sense():
    entries = list(read_inventory(public_data("wiktionary/verbes.jsonl")))
    assert len({entry.lemma for entry in entries}) == 363
    assert len(set(keys(entries))) == len(keys(entries)) == 1648
    assert {"__ws_3_aboutir__verb__1", "__ws_1_voler__verb__2"} <= set(keys(entries))


def test_bold_spans_that_take_in_an_auxiliary_or_miss_the_verb_are_mended():
    selection = Selection(lemmas=("aboutir", "prononcer"))
    aboutir, prononcer = read_inventory(public_data("wiktionary/verbes.jsonl"), selection=selection)

    def targets(entry):
        return [e.text[e.start : e.end] for sense in entry.senses for e in sense.examples]

    assert targets(aboutir)[4] == "abouti"
    assert targets(prononcer)[:3] == ["prononcé", "prononçait", "prononçant"]
    assert prononcer.senses[0].examples[0].source.startswith("Jules Verne")


@pytest.mark.parametrize(
    ("name", "senses", "forms", "edition"),
    [
        ("fr-fr", {"manger": 11}, 2, "fr"),
        ("fr-en", {"prendre": 13, "sembler": 2}, 1, "en"),
        ("en-en", {"bring": 8, "falcon": 1, "participate": 3}, 0, "en"),
    ],
)
def test_untouched_extracts_give_their_verbs_and_not_inflected_forms(name, senses, forms, edition):
    notes = Counter()
    path = public_data(f"wiktionary/kaikki/{name}-extract.jsonl")
    entries = list(read_inventory(path, selection=Selection(pos=("V",)), notes=notes))
    assert {entry.lemma: len(entry.senses) for entry in entries} == senses
    assert notes["inflected forms"] == forms
    assert entries[0].url == f"https://{edition}.wiktionary.org/wiki/{entries[0].lemma}"


def test_a_compressed_copy_from_windows_gives_the_same_entries(tmp_path):
    original = public_data("wiktionary/kaikki/fr-fr-extract.jsonl")
    copy = tmp_path / "download"
    copy.write_bytes(bz2.compress(original.read_text().replace("\n", "\r\n").encode("utf-8-sig")))
    assert [e.senses for e in read_inventory(copy)] == [e.senses for e in read_inventory(original)]


def test_pronominal_entries_are_offered_with_their_base_verb(tmp_path):
    words = ["agir", "s’agir", "se prononcer", "s'en aller", "se rendre compte", "semer"]
    entries = read(tmp_path, *(entry(word, "x") for word in words))
    assert [(e.lemma, e.senses[0].pronominal) for e in entries] == [
        ("agir", False),
        ("agir", True),
        ("prononcer", True),
        ("aller", True),
        ("se rendre compte", False),
        ("semer", False),
    ]
    assert keys(entries)[1:3] == ["__ws_1_s’agir__verb__1", "__ws_1_se_prononcer__verb__1"]


def test_a_lemma_selects_its_pronominal_entry_however_it_is_spelled(tmp_path):
    records = [entry("s'éloigner", "x"), entry("partir", "y")]
    selection = Selection(lemmas=(unicodedata.normalize("NFD", "Éloigner"),))
    assert keys(read(tmp_path, *records, selection=selection)) == ["__ws_1_s’éloigner__verb__1"]


def test_sub_senses_are_lettered_under_their_parent(tmp_path):
    (found,) = read(tmp_path, entry("a", "A", ["A", "i"], ["A", "i", "x"], ["A", "j"], ["B", "k"]))
    by_key = {sense.key: sense.number for sense in found.senses}
    assert [(s.number, s.gloss, by_key.get(s.parent)) for s in found.senses] == [
        ("1", "A", None),
        ("1a", "i", "1"),
        ("1a1", "x", "1a"),
        ("1b", "j", "1"),
        ("2", "B", None),
        ("2a", "k", "2"),
    ]


def test_a_sense_left_out_keeps_its_number_from_the_next(tmp_path):
    senses = [{"tags": ["no-gloss"]}, {"glosses": ["B"], "raw_tags": ["Pronominal"]}]
    (found,) = read(tmp_path, entry("a", senses=senses))
    assert [(sense.number, sense.pronominal) for sense in found.senses] == [("2", True)]


def test_synonyms_go_to_the_sense_that_they_name(tmp_path):
    links = [{"word": "b", "sense_index": 2}, {"word": "unplaced"}]
    (found,) = read(tmp_path, entry("a", "A", "B", synonyms=links, hypernyms=links))
    assert [(s.synonyms, s.hypernyms) for s in found.senses] == [((), ()), (("b",), ("b",))]


@pytest.mark.parametrize(
    ("link", "gloss"),
    [
        ({"sense_index": 1}, "Tourner"),
        ({"sense_index": 3, "sense": "Renvoyer quelqu’un"}, "Renvoyer"),
        ({"sense_index": 3, "sense": "Pivoter"}, "Pivoter"),
        ({"sense_index": 3}, None),
    ],
)
def test_a_number_past_what_may_be_a_flattened_group_needs_its_title(tmp_path, link, gloss):
    senses = [{"glosses": [text]} for text in ("Tourner", "Partir", "Pivoter", "Renvoyer")]
    senses[1]["tags"] = senses[2]["tags"] = ["pronominal"]
    notes = Counter()
    (found,) = read(
        tmp_path, entry("a", senses=senses, synonyms=[link | {"word": "b"}]), notes=notes
    )
    assert [sense.gloss for sense in found.senses if sense.synonyms] == [gloss] * bool(gloss)
    assert notes.total() == (gloss is None)


def test_an_edition_that_numbers_its_senses_is_followed(tmp_path):
    senses = [{"glosses": [number], "sense_index": number} for number in ("1", "1a", "2", "3")]
    links = [{"word": "b", "sense_index": "1a, 3"}, {"word": "c", "sense_index": "2–3"}]
    (found,) = read(tmp_path, entry("a", senses=senses, synonyms=links))
    assert [sense.synonyms for sense in found.senses] == [(), ("b",), ("c",), ("b", "c")]


@pytest.mark.parametrize(
    ("fields", "tags", "gloss"),
    [
        ({"info_templates": [{"expansion": "[with à ‘it’]"}]}, ("with à ‘it’",), "x"),
        ({"raw_glosses": ["(formal) x [with de] [from 1900]"]}, ("with de",), "x"),
        ({"raw_glosses": ["(formal, followed by que) x (with care)"]}, ("followed by que",), "x"),
        ({"note": "avec de"}, (), "x (avec de)"),
    ],
)
def test_a_construction_is_kept_wherever_the_dump_puts_it(tmp_path, fields, tags, gloss):
    (found,) = read(tmp_path, entry("a", senses=[{"glosses": ["x"], **fields}]))
    assert (found.senses[0].tags, found.senses[0].gloss) == (tags, gloss)


@pytest.mark.parametrize(
    ("gloss", "tags", "kept"),
    [
        ("agent noun of lesen", "agent masculine", True),
        ("diminutive of Haus", "diminutive neuter", True),
        ("female equivalent of Leser", "feminine", True),
        ("gerund of lesen", "gerund neuter", True),
        ("diminutive plural of Haus", "diminutive plural", False),
        ("feminine of petit", "feminine", False),
    ],
)
def test_a_derived_word_is_no_inflected_form(tmp_path, gloss, tags, kept):
    sense = {"glosses": [gloss], "tags": ["form-of", *tags.split()], "form_of": [{"word": "b"}]}
    found = read(tmp_path, entry("a", pos="noun", senses=[sense]), entry("other", "x"))
    assert len(found) == 1 + kept


@pytest.mark.parametrize(
    ("code", "name", "edition"),
    [
        ("de", "Deutsch", "de"),
        ("es", "Espan\u0303ol", "es"),
        ("it", "Italiano", "it"),
        ("pl", "język polski", "pl"),
        ("ru", "Русский", "ru"),
        ("fr", "Französisch", "de"),
        ("de", "Allemand", "fr"),
        ("fr", "Frans", "nl"),
    ],
)
def test_the_edition_is_told_by_its_name_for_the_language(tmp_path, code, name, edition):
    (found,) = read(tmp_path, entry("a", "x", lang_code=code, lang=name))
    assert found.url == f"https://{edition}.wiktionary.org/wiki/a"


@pytest.mark.parametrize(
    ("fields", "pronominal"),
    [
        ({"pos_title": "Verbo pronominal"}, True),
        ({"raw_tags": ["réfléchi"]}, True),
        ({"tags": ["pronominal"], "raw_tags": ["transitif direct"]}, False),
        ({"raw_tags": ["pronominal : se laver"]}, False),
    ],
)
def test_an_entry_is_pronominal_if_it_allows_nothing_else(tmp_path, fields, pronominal):
    assert read(tmp_path, entry("a", "x", **fields))[0].senses[0].pronominal == pronominal


def test_decomposed_accents_do_not_move_the_target(tmp_path):
    text = unicodedata.normalize("NFD", " 😀 L’été, il a décidé.")
    example = {"text": text, "bold_text_offsets": [[text.index("a d"), len(text) - 1]]}
    (found,) = read(tmp_path, entry("décider", senses=[{"glosses": ["x"], "examples": [example]}]))
    kept = found.senses[0].examples[0]
    assert kept.text[kept.start : kept.end] == "décidé"


def test_languages_are_never_merged(tmp_path):
    records = [entry("aimer", "x"), entry("love", "y", lang_code="en")]
    with pytest.raises(FileError, match=r"line 2: it mixes languages \(fr, en\)"):
        read(tmp_path, *records)
    assert [e.lemma for e in read(tmp_path, *records, selection=Selection("en"))] == ["love"]


def test_a_file_with_nothing_selected_says_why(tmp_path):
    with pytest.raises(FileError, match=r"another part of speech \(1\)"):
        read(tmp_path, entry("mur", "x", pos="noun"), selection=Selection(pos=("VERB",)))


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"word": "cut', "not valid JSON"),
        ("[" * 100_000, "not valid JSON"),
        ('{"text": "a sentence"}', "not a wiktextract entry"),
        (json.dumps(entry("a", senses=[{"glosses": "text"}])), "not a wiktextract entry"),
        (json.dumps(entry("a" * 500, "x")), "200 characters"),
    ],
    ids=lambda value: value[:20],
)
def test_a_broken_line_is_refused_with_its_number(tmp_path, line, cause):
    path = tmp_path / "dump.jsonl"
    path.write_text(json.dumps(entry("a", "x")) + "\n\n" + line)
    with pytest.raises(FileError, match=f"dump.jsonl, line 3: .*{cause}"):
        list(read_inventory(path))


def test_an_unknown_format_lists_the_known_ones(tmp_path):
    with pytest.raises(PolysemeError, match="wiktextract, dbnary"):
        read(tmp_path, format="lmf")


@given(
    field=st.sampled_from(
        ["word", "pos", "lang_code", "senses", "forms", "tags", "lang", "synonyms"]
    ),
    value=JSON,
)
def test_any_json_is_read_or_refused_with_a_message(tmp_path_factory, field, value):
    try:
        entries = read(tmp_path_factory.getbasetemp(), entry("a", "x") | {field: value})
    except FileError as error:
        entries = error.cause
    assert entries


@given(st.lists(st.lists(st.sampled_from("ABC"), min_size=1, max_size=4), min_size=1))
def test_keys_are_distinct_and_parents_come_first(tmp_path_factory, paths):
    (found,) = read(tmp_path_factory.getbasetemp(), entry("a", *paths))
    seen = {""}
    for sense in found.senses:
        assert sense.key not in seen
        assert sense.parent in seen
        seen.add(sense.key)
