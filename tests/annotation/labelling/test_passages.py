"""Reading order: cutting, dealing, words with one sense, and finishing by passage."""

from collections import Counter
from io import BytesIO
from zipfile import ZipFile

import pytest
from django.contrib.auth.models import User
from django.core.management import CommandError
from hypothesis import given
from hypothesis import strategies as st

from annotation.campaigns.lifecycle import create_campaign, top_up
from annotation.campaigns.members import add_member, finish_units
from annotation.campaigns.passages import part_numbers
from annotation.campaigns.rules import change_rules
from annotation.campaigns.sampling import Sampling
from annotation.labelling.flags import flag_item, mend_item
from annotation.labelling.passages import object_to
from annotation.models import Campaign, Role
from annotation.revisions.applying import apply_revision, preview_revision
from annotation.revisions.drafting import draft_split
from annotation.revisions.undoing import draft_undo
from core.errors import ConflictError
from tests.annotation.adjudication.acts import rule
from tests.annotation.suggestions.fakes import prepare
from tests.builders import (
    STORY,
    claim,
    client_for,
    command,
    key,
    label,
    label_all,
    make_inventory,
    make_text,
    make_text_campaign,
    member,
    run_jobs,
)


@pytest.fixture
def story(staffed):
    return staffed(make_text_campaign())


def words(slots):
    return [f"{slot.item.unit} {slot.item.lemma}" for slot in slots]


def sleep(campaign):
    """The first word with one sense."""
    return campaign.items.filter(lemma__name="dormir").earliest("rank")


@given(st.lists(st.integers(0, 30), min_size=1, max_size=40), st.integers(1, 30))
def test_a_document_is_cut_into_even_parts_at_sentence_ends(pattern, times):
    targets = pattern * times
    numbers, sizes = part_numbers(targets), Counter()
    for number, count in zip(numbers, targets, strict=True):
        sizes[number] += count
    assert numbers == sorted(numbers)
    assert max(sizes.values()) <= 300 + 30
    if sum(targets) >= max(300, len(targets)):
        assert min(sizes.values()) >= 150 - 30


def test_the_command_takes_every_target_and_cuts_a_long_document(db):
    make_inventory({"aboutir": 3, "dormir": 1, "juger": 4})
    make_text({"long": ["[juger] [courir] [dormir] [aboutir]."] * 140, "none": ["Rien."], **STORY})
    source = "--inventory", "dictionary", "--corpus", "texts", "--order", "text"
    with pytest.raises(CommandError, match="takes every target"):
        command("create_campaign", "all", *source, "--per-lemma", 5)
    report = command("create_campaign", "all", *source)
    assert (report["items"], report["not_in_inventory"]) == (427, ["courir"])
    sizes = {unit.name: unit.items.count() for unit in Campaign.named("all").units.all()}
    assert sizes == {"long § 1": 210, "long § 2": 210, "one": 4, "two": 3}


def test_the_page_starts_one_and_forgets_what_was_typed_for_a_sample(root):
    form = {"name": "all", "order": "text", "per_lemma": 5, "min_senses": 3, "seed": 0}
    form |= {"overlap": 2, "overlap_share": 100, "suggestions": "off", "control_share": 0}
    form |= {"inventory": make_inventory({"dormir": 1, "juger": 4}).pk, "start": ""}
    client_for(root).post("/new-campaign/", form | {"corpus": make_text(STORY).pk})
    run_jobs("create_campaign")
    assert [unit.items.count() for unit in Campaign.named("all").units.all()] == [3, 2]


def test_a_passage_is_dealt_whole_and_the_next_comes_when_it_is_labelled(story, ann, bea):
    cleo = add_member(story, User.objects.create_user("cleo"), Role.ANNOTATOR, actor=None).user
    assert words(claim(story, ann, 1)) == words(claim(story, bea, 1)) == ["one juger"]
    assert words(claim(story, cleo, 9)) == ["two aboutir", "two juger"]
    first = claim(story, ann, 9)
    assert words(first) == ["one juger", "one aboutir", "one juger"]
    for slot in first[:2]:
        label(ann, slot, 1)
    assert claim(story, ann, 9) == first[2:]
    label(ann, first[2], 1)
    assert words(claim(story, ann, 9)) == ["two aboutir", "two juger"]


def test_a_share_of_the_overlap_goes_by_whole_passages(db):
    documents = {f"text {n}": ["[juger] [dormir] [aboutir] [juger]."] for n in range(12)}
    campaign = make_text_campaign(documents=documents, overlap_share=0.5)

    def slots():
        return {
            unit.items.filter(assignments__isnull=False).count() for unit in campaign.units.all()
        }

    assert slots() == {3, 6}
    change_rules(campaign, {"overlap": 3}, actor=None)
    assert slots() == {3, 9}


def test_words_that_are_added_or_mended_take_their_place_in_the_text(staffed, ann, bea, boss):
    campaign = Campaign(name="story", inventory=make_inventory({"aboutir": 3, "juger": 4}))
    corpus = make_text({"before": ["Pour [aboutir]."], **STORY})
    create_campaign(campaign, [corpus], Sampling(order="text", lemmas=["juger"]), manager=None)
    top_up(staffed(campaign), [corpus], Sampling(), actor=None)
    assert [unit.name for unit in campaign.units.all()] == ["one", "two", "before"]
    first, *_ = dealt = claim(campaign, ann, 9)
    assert words(dealt) == ["one juger", "one aboutir", "one juger"]
    flag_item(annotator=ann, assignment_id=first.pk, reason="lemma")
    place = {"start": first.item.occurrence.start, "end": first.item.occurrence.end}
    mend_item(member(campaign, boss), first.item_id, lemma="aboutir", **place)
    assert words(claim(campaign, bea, 9)) == ["one aboutir", "one aboutir", "one juger"]


def test_a_word_with_one_sense_is_gold_that_says_so_and_no_agreement(story, ann, bea, tmp_path):
    assert (sleep(story).decision.kind, sleep(story).assignments.count()) == ("automatic", 0)
    assert [len(label_all(story, user)) for user in (ann, bea)] == [5, 5]
    assert command("agreement", "story")["overall"]["items"] == 5
    assert command("export", "story", "--out", tmp_path / "gold")["exported"] == 7
    card = (tmp_path / "gold" / "README.md").read_text()
    assert "| … automatic | 2 |" in card
    assert "labelled in reading order" in card


def test_an_objection_makes_it_an_ordinary_item_once(story, ann, bea, stranger):
    client, item = client_for(ann), sleep(story)
    claim(story, ann)
    path, passage = f"items/{item.pk}/objection/", f"campaigns/story/passages/{item.unit_id}/"
    text = client.send("GET", passage).json()
    assert text["sentences"] == [
        "Il faut juger, dormir et aboutir.",
        "Rien ici.",
        "Puis juger encore.",
    ]
    assert [target["automatic"] for target in text["targets"]] == [None, item.pk, None, None]
    assert client_for(stranger).send("PUT", path).status_code == 404
    assert [client.send("PUT", path).status_code for _ in range(2)] == [204, 204]
    assert (sleep(story).status, item.assignments.count()) == ("open", 2)
    assert all(target["assignment"] for target in client.send("GET", passage).json()["targets"])
    for user, answer in ((ann, "MISSING_SENSE"), (bea, 1)):
        label(user, claim(story, user, 2)[1], answer)
    assert sleep(story).status == "disputed"
    with pytest.raises(ConflictError, match="nothing to object to"):
        object_to(annotator=ann, item_id=story.items.latest("rank").pk)


def test_a_verdict_on_it_is_hidden_from_annotators_and_can_be_undone(story, ann, judge):
    path = f"campaigns/story/passages/{sleep(story).unit_id}/"
    before = client_for(ann).send("GET", path).json()
    assert rule(judge, sleep(story), action="exclude").decision.answers == []
    assert client_for(ann).send("GET", path).json() == before
    assert rule(judge, sleep(story), action="undo").decision.kind == "automatic"


def test_a_second_sense_brings_it_to_the_annotators_until_that_is_undone(story, boss):
    parts = [("Sommeiller.", ()), ("Stagner.", ())]
    draft = draft_split(story.lemmas.get(name="dormir"), key("dormir", 1), parts)
    assert preview_revision(member(story, boss), draft)["automatic_ended"] == 2
    revision = apply_revision(member(story, boss), draft)
    assert (sleep(story).status, sleep(story).assignments.count()) == ("open", 2)
    apply_revision(member(story, boss), draft_undo(revision))
    assert sleep(story).decision.answers == [key("dormir", 1)]
    assert not sleep(story).assignments.exists()


def test_an_imported_label_on_it_counts_only_if_it_differs(story, tmp_path):
    first, second = story.items.filter(lemma__name="dormir").order_by("rank")
    rows = f"{first.key},dormir,A,{key('dormir', 1)}\n{second.key},dormir,A,OTHER_POS\n"
    (tmp_path / "labels.csv").write_text("occurrence,lemma,annotator,label\n" + rows)
    assert command("import_labels", "story", tmp_path / "labels.csv")["labels"] == 1
    assert [item.assignments.count() for item in (first, second)] == [0, 2]


def test_finishing_reconciling_and_exporting_go_by_passage(story, ann, bea):
    add_member(story, ann, Role.MANAGER, actor=None)
    Campaign.objects.update(reconciling=True)
    slots = label_all(story, ann, lambda item: 1)
    label_all(story, bea, lambda item: 2)
    client, one = client_for(ann), story.units.first()
    assert (
        client.send("PUT", f"campaigns/story/lemmas/{slots[0].item.lemma_id}/finished/").status_code
        == 409
    )
    assert "two" in client.get("/campaigns/story/label/finishing/?all=yes").text
    client.post("/campaigns/story/label/finishing/", {"passage": one.pk})
    with pytest.raises(ConflictError, match="finished this passage"):
        label(ann, slots[0], 3)
    assert label(ann, slots[-1], 2).counted

    def disputes():
        found = client.send("GET", f"campaigns/story/disputes/?passage={one.pk}").json()
        return [dispute["id"] for dispute in found["results"]]

    assert disputes() == []
    finish_units(member(story, bea), [one])
    assert disputes() == [slot.item_id for slot in slots[:3]]
    assert client.send("GET", "campaigns/story/agreement/").json()["overall"]["items"] == 3
    archive = ZipFile(
        BytesIO(client.post("/campaigns/story/gold/export/", {"format": "csv"}).getvalue())
    )
    left_out = archive.read("story-csv/details/left-out.csv").decode()
    assert (left_out.count("withheld"), left_out.count("disputed")) == (3, 3)


def test_each_word_of_a_claim_has_its_own_lemmas_suggestion(staffed, ann, fake_encoder):
    prepare(staffed(make_text_campaign(control_share=0)))
    held = client_for(ann).send("POST", "campaigns/story/claims/", {"count": 2}).json()
    assert [len(word["suggestion"]) for word in held] == [4, 3]
