"""A campaign's copy of an inventory stores the revised words, and still has all the others."""

import pytest

from annotation.campaigns.deleting import delete_unused, obstacle
from annotation.campaigns.lifecycle import create_campaign, top_up
from annotation.campaigns.sampling import Sampling
from annotation.models import Campaign
from annotation.revisions.drafting import draft_retirement
from annotation.rules.long_acts import at_once
from core.errors import ConflictError
from senses.models import Inventory, Sense
from tests.annotation.revisions.acts import Manager
from tests.builders import claim, client_for, key, label, make_corpus, make_inventory
from tests.tabs import Tab


@pytest.fixture
def revised(staffed, boss):
    lemmas = {"aboutir": 3, "geler": 5, "juger": 4}
    corpus = make_corpus([(lemma, f"Il faut [{lemma}].") for lemma in lemmas])
    campaign = Campaign(name="verbs", inventory=make_inventory(lemmas))
    create_campaign(campaign, [corpus], Sampling(lemmas=["juger"]), manager=None)
    Manager(staffed(campaign), boss).merge(2, 3)
    return campaign


def test_a_revision_stores_one_word(revised):
    assert Sense.objects.count() == 12 + 5
    counts = Inventory.objects.values_list("name", "lemma_count", "sense_count")
    assert list(counts) == [("dictionary", 3, 12), ("dictionary (verbs)", 3, 11)]


def test_a_word_that_is_drawn_later_is_labelled_and_revised(revised, ann, boss):
    top_up(revised, list(revised.corpora.all()), Sampling(lemmas=["geler"]), actor=None)
    slot = claim(revised, ann, 2)[1]
    label(ann, slot, 5)
    page = f"/campaigns/verbs/senses/{slot.item.lemma_id}/"
    assert client_for(boss).get(page).status_code == 200

    manager = Manager(revised, boss)
    lemma = manager.member.campaign.lemmas.get(name="geler")
    manager.apply(draft_retirement(lemma, key("geler", 1)))

    assert ann.labels.get().sense == lemma.senses().get(key=key("geler", 5))
    assert set(revised.inventory.entries.values_list("lemma", flat=True)) == {"geler", "juger"}


def test_the_library_shows_each_word_once_as_the_campaign_has_it(revised, boss):
    listed = Tab(client_for(boss), "/inventories/dictionary (verbs)/")
    links = listed.page.xpath("//a[contains(@href, '/entries/')]")
    assert [link.text_content() for link in links] == ["aboutir", "geler", "juger"]
    senses = (Tab(listed.client, link.get("href")).text.count("Sens ") for link in links[:2])
    assert list(senses) == [3, 5]


def test_the_original_stays_while_a_campaign_reads_it_through_a_copy(revised, boss):
    other = Campaign(name="other", inventory=revised.inventory)
    create_campaign(other, list(revised.corpora.all()), Sampling(), manager=None)
    original = revised.inventory.base
    delete_unused(revised)
    assert "A campaign uses it" in obstacle(original)


def test_senses_that_another_campaign_takes_meanwhile_are_not_rewritten(revised, boss, monkeypatch):
    def then_share(*arguments, **options):
        other = Campaign(name="other", inventory_id=revised.inventory_id)
        create_campaign(other, list(revised.corpora.all()), Sampling(), manager=None)
        return at_once(*arguments, **options)

    manager = Manager(revised, boss)
    offered = manager.offered()
    monkeypatch.setattr("annotation.revisions.applying.at_once", then_share)
    with pytest.raises(ConflictError, match="Another campaign"):
        manager.split(1)
    assert manager.offered() == offered
