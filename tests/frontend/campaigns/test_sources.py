from annotation.gold.releases import freeze
from annotation.models import Event
from tests.builders import client_for, label_all

PAGE = "/campaigns/verbs/sources/"


def _state(user, corpus, licence):
    client_for(user).post(PAGE, {f"corpus{corpus.pk}-licence": licence})
    corpus.refresh_from_db()
    return corpus.licence


def test_a_licence_stated_after_import_reaches_later_releases_only(campaign, ann, bea, boss):
    label_all(campaign, ann)
    label_all(campaign, bea)
    manager, corpus, inventory = client_for(boss), campaign.corpora.get(), campaign.inventory
    first = freeze(campaign, "v1", actor=boss)
    assert "No licence is stated" in manager.get("/campaigns/verbs/gold/").text

    _state(boss, corpus, "LGPL-LR")
    manager.post(PAGE, {f"inventory{inventory.pk}-licence": "CC0"})

    assert "No licence is stated" not in manager.get("/campaigns/verbs/gold/").text
    assert "LGPL-LR" in freeze(campaign, "v2", actor=boss).card
    first.refresh_from_db()
    assert "LGPL-LR" not in first.card
    assert Event.objects.filter(action="source_credited").count() == 2


def test_only_an_administrator_changes_what_is_stated(campaign, boss):
    corpus = campaign.corpora.get()
    assert _state(boss, corpus, "LGPL") == "LGPL"
    assert _state(boss, corpus, "LGPL-LR") == "LGPL"
    boss.is_superuser = True
    boss.save()
    assert _state(boss, corpus, "LGPL-LR") == "LGPL-LR"
    assert client_for(boss).post(PAGE, {"other": "form"}).status_code == 302
    corpus.refresh_from_db()
    assert corpus.licence == "LGPL-LR"
