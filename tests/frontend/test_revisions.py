import pytest
from django.db import transaction
from django.urls import reverse

from annotation.answers import MISSING_SENSE
from annotation.campaigns.members import add_member
from annotation.models import Revision, Role
from annotation.revisions.drafting import draft_addition
from senses.editing import Wording
from tests.annotation.revisions.acts import Manager, answer_juger, juger, newer_dump
from tests.builders import client_for


@pytest.fixture
def url(campaign):
    lemma = campaign.lemmas.get(name="juger")
    return lambda page: reverse(f"senses-{page}", args=[campaign.name, lemma.pk])


def test_a_link_opens_a_merge_at_its_preview_and_changes_nothing(boss, url):
    query = {"sense": [juger(2), juger(3)], "step": "apply", "version": 0}

    page = client_for(boss).get(url("merge"), query)

    assert "This is a preview" in page.text
    assert not Revision.objects.exists()


def test_a_preview_that_another_revision_overtook_is_shown_again(campaign, boss, url):
    Manager(campaign, boss).split(1)
    form = {"sense": [juger(2), juger(3)], "step": "apply", "version": 0}

    page = client_for(boss).post(url("merge"), form)

    assert "revised since your preview" in page.text
    assert Revision.objects.count() == 1


def test_applying_twice_makes_one_revision(boss, url):
    form = {"gloss": "Jauger.", "examples": "Il juge la distance.", "step": "apply", "version": 0}

    statuses = [client_for(boss).post(url("add"), form).status_code for _ in range(2)]

    assert statuses == [302, 200]
    example = Revision.objects.get().after["senses"][-1]["examples"][0]
    assert (example["start"], example["end"]) == (3, 7)


@pytest.mark.parametrize(
    ("page", "form", "cause"),
    [
        ("merge", {"sense": juger(1)}, "two senses or more"),
        ("add", {"gloss": "Jauger.", "number": "2"}, "Another sense has the number 2"),
        ("add", {"gloss": " "}, "This field is required"),
        ("split", {"gloss0": "A.", "gloss1": "B.", "example0": "3"}, "This part has no gloss"),
        ("groups", {f"group:{juger(1)}": ""}, "Nothing differs"),
    ],
)
def test_a_form_says_what_is_wrong(boss, url, page, form, cause):
    assert cause in client_for(boss).post(f"{url(page)}?sense={juger(1)}", form).text


def test_the_pages_are_the_same_to_a_blind_manager_whatever_a_colleague_said(
    campaign, ann, judge, boss, url
):
    add_member(campaign, boss, Role.ANNOTATOR, actor=None)
    dump = newer_dump()
    client = client_for(boss)

    def pages():
        responses = [
            *(client.get(url(page), {"sense": juger(4)}) for page in ("lemma", "retire")),
            *(client.get(reverse(name, args=["verbs"])) for name in ("senses", "senses-inbox")),
            client.post(reverse("senses-align", args=["verbs", dump.pk])),
        ]
        assert {response.status_code for response in responses} == {200}
        return [[line for line in r.text.splitlines() if "csrf" not in line] for r in responses]

    with transaction.atomic():
        answer_juger(campaign, ann, [1, 2])
        before = pages()
        transaction.set_rollback(True)
    answer_juger(campaign, ann, [4, MISSING_SENSE], proposed_gloss="Jauger.")

    assert pages() == before
    assert client.get(url("proposals")).status_code == 403
    Manager(campaign, add_member(campaign, judge, Role.MANAGER, actor=None).user).split(4)
    assert Revision.objects.get().effect["items_returned"] == 1
    assert "Items that return" not in client.get(reverse("senses-history", args=["verbs"])).text


def test_the_pages_are_for_managers_and_show_text_as_text(campaign, judge, boss, stranger, url):
    Manager(campaign, boss).revise(draft_addition, Wording("<b>Jauger</b>"))
    lemma_page = url("lemma")

    statuses = [client_for(user).get(lemma_page).status_code for user in (judge, stranger)]

    assert statuses == [403, 404]
    assert "&lt;b&gt;Jauger" in client_for(boss).get(lemma_page).text
