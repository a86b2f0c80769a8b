from core import limits
from tests.builders import client_for


def test_a_manager_previews_then_saves_what_annotators_get(campaign, boss, ann):
    lemma = campaign.lemmas.first()
    manager = client_for(boss)

    def read():
        entry = client_for(ann).send("GET", f"campaigns/verbs/lemmas/{lemma.pk}/").json()
        return entry["campaign_guidelines"], entry["lemma_guidelines"]

    preview = manager.post("/campaigns/verbs/guidelines/", {"guidelines": "*All*", "preview": ""})
    assert "<em>All</em>" in preview.text
    too_long = {"guidelines": "a" * (limits.GUIDELINES_CHARACTERS + 1)}
    assert "at most" in manager.post("/campaigns/verbs/guidelines/", too_long).text
    assert read() == ("", "")

    manager.post("/campaigns/verbs/guidelines/", {"guidelines": "*All*"})
    manager.post(f"/campaigns/verbs/guidelines/{lemma.pk}/", {"guidelines": "One"})
    assert read() == ("<p><em>All</em></p>\n", "<p>One</p>\n")
