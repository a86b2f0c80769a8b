"""A form does what its author saw, or shows what has changed and does nothing."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotation.campaigns.jobs import top_up
from annotation.campaigns.members import add_member
from annotation.models import Campaign, Item, Job, Revision, Role
from corpora.models import Corpus
from tests.annotation.revisions.acts import Manager, answer_juger, juger
from tests.builders import make_corpus, member, run_jobs
from tests.corpora.test_parsing import PIPELINE, needs_pipeline
from tests.tabs import Tab, browser_of

STALE = "Nothing has been done"


@pytest.fixture
def manager(campaign, boss):
    return browser_of(boss)


@pytest.fixture
def colleague(campaign, root):
    add_member(campaign, root, Role.MANAGER, actor=None)
    return browser_of(root)


@pytest.fixture
def more(campaign):
    sentences = [("juger", f"On [juge] {n}.") for n in range(2)]
    return make_corpus([*sentences, *(("aboutir", f"On [aboutit] {n}.") for n in range(3))], "more")


def upload(client, address, text, name="mine.csv"):
    file = SimpleUploadedFile(name, text.encode())
    return Tab(client, address).press("Upload and preview", files=file)


@pytest.mark.parametrize(
    ("address", "button"),
    [("/campaigns/verbs/top-up/", "Add these items"), ("/new-campaign/", "Start the campaign")],
)
def test_a_draw_is_the_one_that_was_previewed(manager, more, address, button):
    typed = {"name": "new", "corpus": more.pk, "lemmas": "juger"}
    preview = Tab(manager, address).press("Preview the sample", **typed)

    fresh = preview.press(button, lemmas="")

    assert "You changed “Lemmas”" in fresh.text
    assert "Items: 2 before, 5 now" in fresh.text
    assert not Job.objects.exists()
    fresh.press(button, name="renamed")
    run_jobs("top_up", "create_campaign")
    assert Item.objects.filter(occurrence__corpus=more).count() == 5


def test_a_draw_is_previewed_again_after_a_colleagues(manager, colleague, more):
    def preview(client, lemmas):
        page = Tab(client, "/campaigns/verbs/top-up/")
        return page.press("Preview the sample", corpus=more.pk, lemmas=lemmas)

    mine = preview(manager, "")
    preview(colleague, "juger").press("Add these items")
    run_jobs("top_up")

    assert "Items: 5 before, 3 now" in mine.press("Add these items").text
    assert Job.objects.filter(kind="top_up").count() == 1


def test_an_inventory_is_imported_as_previewed(manager):
    preview = upload(
        manager,
        "/new-inventory/",
        "lemma,pos,sense,gloss\nfiler,VERB,a,Partir.\nlier,VERB,b,Nouer.\n",
    )

    fresh = preview.press("Import", lemmas="lier")

    assert "You changed “Lemmas”" in fresh.text
    assert [entry.text.strip() for entry in fresh.page.iter("h4")] == ["lier"]
    assert fresh.press("Import", name="renamed").address.startswith("/jobs/")


def test_labels_are_previewed_again_after_a_revision(campaign, manager, boss):
    item = campaign.items.filter(lemma__name="juger").first()
    rows = f"occurrence,lemma,annotator,label\n{item.occurrence.key},juger,cleo,{juger(3)}\n"
    preview = upload(manager, "/campaigns/verbs/import-labels/", rows)
    Manager(campaign, boss).split(1)

    fresh = preview.press("Import")

    assert STALE in fresh.text
    assert not Job.objects.filter(kind="import_labels").exists()
    assert fresh.press("Import").address.startswith("/jobs/")

    Manager(campaign, boss).split(2)
    run_jobs("import_labels")
    assert "senses have been revised" in Job.objects.get(kind="import_labels").error
    assert not item.labels.exists()


def test_a_revision_is_previewed_again_once_it_would_cost_more(campaign, manager, ann):
    lemma = campaign.lemmas.get(name="juger")
    preview = Tab(manager, f"/campaigns/verbs/senses/{lemma.pk}/retire/?sense={juger(2)}")
    answer_juger(campaign, ann, [2, 2, 1])

    fresh = preview.press("Apply", reason="Unattested.")

    assert "Items that return: 0 before, 2 now" in fresh.text
    assert not Revision.objects.exists()
    fresh.press("Apply")
    assert Revision.objects.get().reason == "Unattested."


def test_labels_that_a_revision_only_carries_over_do_not_hold_it_up(campaign, manager, ann):
    lemma = campaign.lemmas.get(name="juger")
    page = Tab(manager, f"/campaigns/verbs/senses/{lemma.pk}/merge/")
    preview = page.press("Preview", sense=[juger(1), juger(2)])
    answer_juger(campaign, ann, [2, 2, 1])

    assert "Revision 1 is in force" in preview.press("Apply").text


def test_an_overtaken_revision_shows_the_one_that_overtook_it(campaign, manager, boss):
    lemma = campaign.lemmas.get(name="juger")
    preview = Tab(manager, f"/campaigns/verbs/senses/{lemma.pk}/retire/?sense={juger(2)}")
    Manager(campaign, boss).split(1)

    assert "1. Split" in preview.press("Apply").text
    assert Revision.objects.count() == 1


@pytest.mark.parametrize("button", ["Save", "Preview"])
def test_guidelines_do_not_replace_a_colleagues_unseen(manager, colleague, button):
    mine = Tab(manager, "/campaigns/verbs/guidelines/")
    Tab(colleague, mine.address).press("Save", guidelines="Theirs")

    warned = mine.press(button, guidelines="Mine")

    assert "Theirs" in warned.text
    assert Campaign.objects.get().guidelines == "Theirs"
    warned.press("Save")
    assert Campaign.objects.get().guidelines == "Mine"


def test_roles_do_not_undo_a_colleagues_change(campaign, manager, colleague, ann):
    mine = Tab(manager, "/campaigns/verbs/members/")
    Tab(colleague, mine.address).press("Save", roles=["annotator", "adjudicator"])

    warned = mine.press("Save", roles=["annotator", "manager"])

    assert "Someone has changed the roles of ann" in warned.text
    assert list(member(campaign, ann).roles) == [Role.ANNOTATOR, Role.ADJUDICATOR]
    assert "The roles of bea are saved" in mine.press("Save", nth=1, roles=[]).text


def test_sources_do_not_erase_a_colleagues_statement(campaign, manager, colleague):
    prefix = f"corpus{campaign.corpora.get().pk}"
    mine = Tab(colleague, "/campaigns/verbs/sources/")
    Tab(manager, mine.address).press("Save", **{f"{prefix}-licence": "CC0"})

    warned = mine.press("Save", **{f"{prefix}-source": "A novel"})

    assert STALE in warned.text
    assert Corpus.objects.values_list("source", "licence").get() == ("", "CC0")
    warned.press("Save")
    assert Corpus.objects.values_list("source", "licence").get() == ("A novel", "CC0")


def test_a_draw_that_is_overtaken_in_the_queue_adds_nothing(manager, colleague, more):
    for client, lemmas in ((colleague, "juger"), (manager, "")):
        page = Tab(client, "/campaigns/verbs/top-up/")
        page.press("Preview the sample", corpus=more.pk, lemmas=lemmas).press("Add these items")
    run_jobs("top_up")

    assert "Look at the preview again" in Job.objects.filter(kind="top_up").latest("pk").error
    assert Item.objects.filter(occurrence__corpus=more).count() == 2
    assert top_up(Job.objects.get(kind="top_up", status="done"))["items"] == 2


@needs_pipeline
def test_a_text_is_cut_as_previewed(manager):
    preview = upload(manager, "/new-corpus/", "Il juge\nla distance.\n", "mine.txt")

    assert "You changed “A line break”" in preview.press("Import", line_breaks="end").text
    assert not Job.objects.exists()
    assert preview.press("Import", pipeline=PIPELINE).address.startswith("/jobs/")


def test_the_delay_does_not_undo_a_colleagues(manager, colleague):
    mine, theirs = (Tab(client, "/campaigns/verbs/rules/") for client in (manager, colleague))
    theirs.press("Save", idle_minutes=90)
    assert "changed since you saw it" in mine.press("Save", idle_minutes=10).text
    mine.press("Change the rules", overlap=3)
    assert Campaign.objects.values_list("idle_minutes", "overlap").get() == (90, 3)


def test_a_deletion_never_takes_another_of_the_same_name(manager, more):
    page = Tab(manager, f"/corpora/{more.name}/delete/")
    more.delete()
    make_corpus([("juger", "On [juge].")], more.name)
    assert "changed since you saw it" in page.press("Delete", confirmed="on").text
    assert not Job.objects.filter(kind="delete").exists()
