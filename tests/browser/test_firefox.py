import pytest
from selenium.webdriver.common.keys import Keys

from annotation.models import Item
from tests.annotation.adjudication.acts import rule
from tests.browser.firefox import launch_firefox
from tests.browser.workspace import stored
from tests.builders import key, label_all, make_campaign

_NO_NETWORK = "window.fetch = () => Promise.reject(new TypeError())"


@pytest.mark.one_database
def test_labelling_the_outbox_and_adjudication(settling_server, staffed, ann, bea, judge, boss):
    campaign = staffed(make_campaign(senses={"aboutir": 3}, per_lemma=3))
    label_all(campaign, bea, lambda item: 3)
    with launch_firefox(settling_server.url) as firefox:
        firefox.open(ann, "/campaigns/verbs/label/")
        firefox.see("entry", "Sens 1 de aboutir")
        firefox.type(Keys.ENTER)
        first = firefox.see("sentence")
        # Firefox has a use of its own for the slash.
        firefox.type("nHésite.", Keys.ENTER, "/2", Keys.ENTER)
        firefox.see("outbox-status", "All saved")
        assert stored(ann) == [(first, key("aboutir", 2))]
        assert ann.labels.get().comment == "Hésite."

        firefox.driver.execute_script(_NO_NETWORK)
        firefox.type("11")
        firefox.see("outbox-network", "cannot be reached")
        firefox.see("outbox-status", "2 pending")
        firefox.driver.refresh()
        firefox.see("rest-title", "All done")
        assert len(stored(ann)) == 3

        firefox.open(judge, f"/campaigns/verbs/adjudicate/{campaign.lemmas.get().pk}/")
        items = Item.objects.filter(occurrence__sentence__text=firefox.see("sentence"))
        rule(boss, items.get(), 2, reason="Figurative")
        firefox.type("1")
        firefox.see("outbox-status", "1 not stored")
        firefox.type("3")
        firefox.see("standing", "Figurative")
        firefox.type(Keys.ENTER, "1z2")
        firefox.see("outbox-status", "All saved")
    gold = sorted(campaign.items.values_list("decision__answers", "decision__adjudicator"))
    assert gold == [([key("aboutir", n)], who.pk) for n, who in ((2, judge), (2, boss), (3, judge))]
