from collections import Counter

import pytest
from django.core.management import CommandError

from annotation.exports.card_protocol import protocol_section
from annotation.models import Campaign
from corpora.models import Corpus
from tests.builders import client_for, command, make_corpus, make_inventory, run_jobs
from tests.corpora.samples import write

GENRES = ["presse"] * 12 + ["Presse"] * 4 + ["roman"] * 3 + [""]


@pytest.fixture
def library(db, tmp_path):
    rows = [f"{n},juger,V,Il juge {n} fois.,juge,{genre}" for n, genre in enumerate(GENRES)]
    table = write(tmp_path, "t.csv", "\n".join(["occurrence,lemma,pos,text,target,genre", *rows]))
    command("import_corpus", table, "--name", "texts")
    return make_inventory({"juger": 2}, "senses")


def create(*flags):
    return command("create_campaign", "c", "--inventory", "senses", "--corpus", "texts", *flags)


def genres():
    known = Campaign.named("c").items.values_list("occurrence__sentence__metadata", flat=True)
    return Counter(metadata.get("genre", "").lower() for metadata in known)


def test_equal_strata_then_a_top_up_to_proportional_ones(library):
    report = create("--per-lemma", 5, "--strata", "Genre")
    assert genres() == {"presse": 2, "roman": 2, "": 1}
    assert [(row["occurrences"], row["items"]) for row in report["strata"]] == [
        (16, 2),
        (3, 2),
        (1, 1),
    ]
    flags = "--per-lemma", 10, "--strata", "genre", "--shares", "proportional"
    command("top_up", "c", "--corpus", "texts", *flags)
    assert genres() == {"presse": 7, "roman": 2, "": 1}
    card = "".join(protocol_section({"draws": Campaign.named("c").draws}))
    assert "proportional strata by genre" in card


def test_strata_need_a_known_field_and_a_size(library):
    with pytest.raises(CommandError, match=r"“date”.*They have: document, genre"):
        create("--per-lemma", 5, "--strata", "date")
    with pytest.raises(CommandError, match="need a number of occurrences"):
        create("--strata", "genre")


def test_the_page_previews_the_strata_that_it_then_draws(library, root):
    bare = make_corpus([("juger", "On [juge].")], "bare")
    client = client_for(root)
    shown = {field.name: field.value() for field in client.get("/new-campaign/").context["form"]}
    sent = {name: value for name, value in shown.items() if value is not None}
    sent |= {"name": "c", "per_lemma": 3, "strata": "genre", "suggestions": "off"}
    assert "Nothing is known of" in client.post("/new-campaign/", sent | {"corpus": bare.pk}).text
    sent["corpus"] = Corpus.named("texts").pk
    assert "Not stated" in client.post("/new-campaign/", sent).text
    client.post("/new-campaign/", sent | {"start": ""})
    run_jobs("create_campaign")
    assert genres() == {"presse": 1, "roman": 1, "": 1}
    assert client.get("/campaigns/c/top-up/").context["form"]["strata"].value() == "genre"
