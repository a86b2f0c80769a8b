"""One list of labels for every lemma of a part of speech, from its table to its exports."""

import csv
import re

import pytest
from django.urls import reverse
from sklearn.metrics import cohen_kappa_score

from annotation.adjudication.decisions import Verdict, decide
from annotation.adjudication.history import answers_in_words, label_act
from annotation.models import Campaign, Label
from annotation.revisions import drafting
from annotation.revisions.undoing import undoable
from core import limits
from core.errors import FileError, PolysemeError
from senses.editing import Wording
from senses.importing import import_inventory
from senses.models import Inventory
from tests.annotation.revisions.acts import Manager
from tests.annotation.suggestions.fakes import prepare
from tests.builders import (
    claim,
    client_for,
    command,
    label,
    label_all,
    make_corpus,
    make_inventory,
    run_jobs,
)
from tests.corpora.samples import write
from tests.data import public_data
from tests.supersenses import GLOSSES, write_supersenses

pytestmark = pytest.mark.django_db

TABLE = """sense,lemma,pos,gloss,test
Motion,*,VERB,Se déplacer.,Vers où ?
Speech,*,VERB,Parler.,
Thought,*,VERB,Penser.,
"""
# Each lemma's one item, and what ann and bea say of it.
SAID = {
    "aller": ("Motion", "Motion"),
    "courir": ("Motion", "Motion"),
    "dire": ("Speech", "Speech"),
    "juger": ("Thought", "Speech"),
    "songer": ("Thought", "Thought"),
}


def tagset(folder, table=TABLE, name="tags"):
    import_inventory(inventory := Inventory(name=name), [write(folder, f"{name}.csv", table)])
    return inventory


@pytest.fixture
def campaign(tmp_path, staffed):
    tagset(tmp_path)
    make_corpus([(lemma, f"Il faut [{lemma}] demain.") for lemma in SAID])
    command("create_campaign", "c", "--inventory=tags", "--corpus=texts")
    return staffed(Campaign.named("c"))


@pytest.fixture
def labelled(campaign, ann, bea):
    for place, user in enumerate((ann, bea)):
        label_all(campaign, user, lambda item, place=place: SAID[item.lemma.lemma][place])
    return campaign


def gold(campaign):
    return dict(campaign.items.values_list("lemma__lemma", "decision__answers"))


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_every_lemma_offers_the_labels_under_their_names(campaign, ann):
    claimed = client_for(ann).send("POST", "campaigns/c/claims/", {"count": 9}).json()
    assert [each["lemma"]["name"] for each in claimed] == [*SAID]
    for each in claimed:
        assert [sense["number"] for sense in each["senses"]] == ["Motion", "Speech", "Thought"]
        assert each["senses"][0]["notes"] == [["test", "Vers où ?"]]
    with pytest.raises(PolysemeError):
        label(ann, claim(campaign, ann)[0], "Artifact")


def test_a_part_of_speech_has_a_tagset_or_entries_of_its_own(tmp_path):
    with pytest.raises(FileError, match=r"line 5: the lemma \* gives every VERB .* “dire”"):
        tagset(tmp_path, f"{TABLE}d1,dire,VERB,Dire.,\n")
    assert not Inventory.objects.exists()
    long = "Cause_change_of_position"
    mixed = tagset(
        tmp_path, f"{TABLE}Other,*,VERB,,\n{long},*,VERB,Hausser.,\nb,banc,NOUN,Siège.,\n"
    )
    shown = mixed.senses.filter(key__in=["Other", long]).order_by("pk")
    assert [(s.number, s.tags, s.gloss) for s in shown] == [
        ("4", [], "Other"),
        ("5", [long], "Hausser."),
    ]


def test_agreement_and_confusions_go_across_lemmas(labelled, judge):
    report = command("agreement", "c")
    kappa = pytest.approx(cohen_kappa_score(*zip(*SAID.values(), strict=True)))
    (shared,) = report["tagsets"].values()
    assert kappa == report["overall"]["cohen_kappa"]["value"] == shared["cohen_kappa"]["value"]
    assert {"labels": ["Motion", "Motion"], "items": 2} in shared["confusions"]
    assert [*report["lemmas"]] == shared["lemmas"] == [*SAID]
    pages = client_for(judge)
    dashboard = pages.get(reverse("agreement", args=["c"])).text
    link = re.search(r'href="([^"]+\?tagset=yes)"', dashboard)[1]
    page = pages.get(link)
    assert [name.number for name in page.context["matrix"].names] == ["Motion", "Speech", "Thought"]
    assert [row[1:] for row in page.context["disputed"]] == [("juger", 1, 1)]
    cell = pages.get(link.replace("?", "sentences/?one=Speech&other=Thought&"))
    assert [item.lemma.lemma for item, _answers in cell.context["rows"]] == ["juger"]
    assert b"Thought" in pages.get(link.replace("?", "confusions.svg?")).getvalue()


def test_a_revision_concerns_every_lemma_and_can_be_undone(labelled, ann, bea, boss, monkeypatch):
    manager, before = Manager(labelled, boss), gold(labelled)
    merge = manager.revise(drafting.draft_merge, ["Speech", "Thought"])
    assert [gold(labelled)[lemma] for lemma in ("dire", "juger", "songer")] == [["Speech.r1"]] * 3
    other = manager.member.campaign.lemmas.get(name="aller")
    addition = manager.apply(drafting.draft_addition(other, Wording("Sentir.", "Feeling")))
    assert [sense.key for sense in manager.lemma.senses()] == ["Motion", "Speech.r1", "Feeling"]
    assert undoable(labelled) == {addition.number}
    label(bea, labelled.assignments.get(annotator=bea, item__lemma=other), "Thought")
    assert labelled.assignments.filter(annotator=bea, label__answer="Speech.r1").count() == 4
    label(bea, labelled.assignments.get(annotator=bea, item__lemma=other), "Motion")
    manager.undo(addition)
    manager.undo(merge)
    assert gold(labelled) == before

    monkeypatch.setattr(limits, "REVISED_AT_ONCE", 4)
    pages = client_for(boss)
    assert len(pages.get(reverse("senses", args=["c"])).context["rows"]) == 1
    url = reverse("senses-retire", args=["c", manager.lemma.pk]) + "?sense=Motion"
    assert "concerns every lemma" in pages.get(url).text
    pages.post(url, {"step": "apply", "version": 4})
    run_jobs("revise")
    assert [slot.item.lemma.lemma for slot in claim(labelled, ann, 9)] == ["aller", "courir"]


def test_a_system_is_scored_on_a_tagset_across_a_revision(labelled, boss, tmp_path):
    keys = dict(labelled.items.values_list("lemma__lemma", "key"))
    lines = "".join(f"{keys[lemma]} {'Speech' if lemma > 'd' else 'Motion'}\n" for lemma in SAID)
    answers = write(tmp_path, "system.key.txt", lines)
    command("freeze", "c", "v1")
    command("import_predictions", "c", answers, "--system=s")
    assert command("score", "c")["systems"]["s"]["f1"]["value"] == 0.75
    Manager(labelled, boss).revise(drafting.draft_merge, ["Speech", "Thought"])
    assert command("score", "c")["systems"]["s"]["f1"]["value"] == 1
    command("import_predictions", "c", answers, "--system=old", "--release=v1")
    assert command("score", "c", "--release=v1")["systems"]["old"]["f1"]["value"] == 0.75


def test_all_lemmas_can_be_declared_finished_at_once(campaign, ann):
    pages, url = client_for(ann), reverse("label-finishing", args=["c"])
    assert url in pages.get(reverse("label-lemmas", args=["c"])).text
    page = pages.get(url, {"all": "yes"})
    assert "5 items in them still wait" in page.text
    pages.post(url, {"passage": [unit.pk for unit in page.context["passages"]]})
    assert claim(campaign, ann) == []


def test_a_move_aligns_the_tagset_once_and_only_to_a_tagset(labelled, boss, tmp_path):
    manager = Manager(labelled, boss)
    with pytest.raises(PolysemeError, match="Only one of the two inventories has a tagset"):
        manager.move(make_inventory({"juger": 2}))
    manager.revise(drafting.draft_grouping, {"Esprit": ["Speech", "Thought"]})
    manager.move(tagset(tmp_path, TABLE.replace("Motion", "Move"), "newer"))
    assert gold(labelled)["aller"] == gold(labelled)["courir"] == ["Move"]
    assert command("agreement", "c", "--level=coarse")["overall"]["observed"]["value"] == 1
    said = Label.objects.filter(item__lemma__lemma="aller").first()
    assert answers_in_words([label_act(said, "", None)]) == [["Motion. Se déplacer."]]


def test_a_release_holds_the_tagset_once_and_comes_back(labelled, judge, boss, tmp_path):
    disputed = labelled.items.get(lemma__lemma="juger")
    decide(adjudicator=judge, item_id=disputed.pk, verdict=Verdict(("Thought",)))
    Manager(labelled, boss).revise(drafting.draft_grouping, {"Esprit": ["Speech", "Thought"]})
    command("freeze", "c", "v1")
    for name, *options in (("csv", "--labels"), ("fse",), ("jsonl", "--level=coarse")):
        command("export", "c", "--release=v1", "--format", name, "--out", tmp_path / name, *options)
    assert rows(tmp_path / "csv/c-v1.csv")[2]["gloss"] == "Parler."
    assert (tmp_path / "jsonl/c-v1.jsonl").read_text().count('"Esprit"') == 3
    senses = tmp_path / "csv/inventory/senses.csv"
    assert [(row["lemma"], row["test"]) for row in rows(senses)][::2] == [
        ("*", "Vers où ?"),
        ("*", ""),
    ]
    command("import_inventory", senses, "--name=again")
    command("import_dataset", tmp_path / "fse/c-v1.data.xml", "--name=back", "--inventory=again")
    assert gold(Campaign.named("back")) == gold(labelled)
    command("create_campaign", "d", "--inventory=again", "--corpus=texts")
    command("import_labels", "d", tmp_path / "csv/labels/labels.csv")
    assert gold(Campaign.named("d")) == gold(labelled) | {"juger": None}


@pytest.mark.parametrize("corroborated", [True, False])
def test_a_new_lemma_learns_from_the_gold_of_others(
    tmp_path, staffed, ann, bea, fake_encoder, corroborated
):
    words = {"Motion": "loin vite dehors", "Speech": "fort haut clair", "Thought": "seul en rêve"}
    tags = {f"verbe{n:02}": [*words][n % 3] for n in range(18)}
    tagset(tmp_path, "sense,lemma,pos,gloss\n" + "".join(f"{tag},*,V,\n" for tag in words))
    make_corpus([(lemma, f"[{lemma}] {words[tag]}") for lemma, tag in tags.items()])
    command("create_campaign", "c", "--inventory=tags", "--corpus=texts", "--control-share=0")
    campaign = staffed(Campaign.named("c"))
    for user in (bea, ann)[: 1 + corroborated]:
        for slot in claim(campaign, user, 15):
            label(user, slot, tags[slot.item.lemma.lemma])
    prepare(campaign)
    claimed = client_for(ann).send("POST", "campaigns/c/claims/", {"count": 18}).json()[-3:]
    chances = [{one["key"]: one["probability"] for one in each["suggestion"]} for each in claimed]
    if corroborated:
        assert [max(each, key=each.get) for each in chances] == [*words]
    else:
        # A colleague's lone labels teach nothing, on this lemma or on any other.
        assert all(max(each.values()) < 0.34 for each in chances)


def test_frsemcors_nouns_run_to_a_report(tmp_path):
    blocks = public_data("frsemcor/sequoia-9.1.frsemcor").read_text().split("\n\n")
    part = write(tmp_path, "part.frsemcor", "\n\n".join(blocks[190:230]) + "\n\n")
    command("import_dataset", part, "--name=fr")
    command("import_inventory", write_supersenses(tmp_path / "tags.csv"), "--name=tags")
    made = command("create_campaign", "c", "--inventory=tags", "--corpus=fr")
    known = dict(Campaign.named("fr").items.values_list("key", "decision__answers"))
    items = Campaign.named("c").items.values_list("key", "lemma__lemma")
    # One simulated annotator gives the published tag, and the other takes institutions for people.
    first = [(key, lemma, known[key][0]) for key, lemma in items if key in known]
    first = [row for row in first if row[2] in GLOSSES]
    second = [(key, lemma, tag.replace("Institution", "Person")) for key, lemma, tag in first]
    lines = [
        f"{who}\t" + "\t".join(row) for who, own in (("a", first), ("b", second)) for row in own
    ]
    table = "\n".join(["annotator\toccurrence\tlemma\tlabel", *lines])
    command("import_labels", "c", write(tmp_path, "labels.tsv", table))
    report = command("agreement", "c", f"--report={tmp_path / 'report.html'}")
    assert made["items"] >= report["overall"]["items"] == len(first) > 100
    kappa = cohen_kappa_score([row[2] for row in first], [row[2] for row in second])
    assert report["overall"]["cohen_kappa"]["value"] == pytest.approx(kappa)
    assert (tmp_path / "report.html").read_text().count('<section class="lemma">') == 1
