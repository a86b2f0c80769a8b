from annotation.campaigns.lifecycle import create_campaign
from annotation.campaigns.sampling import Sampling
from annotation.models import Campaign
from annotation.revisions import drafting
from annotation.revisions.applying import apply_revision
from tests.builders import client_for, key, make_corpus, make_inventory, member


def test_a_top_up_starts_from_the_latest_draw(boss):
    senses = {"aboutir": 2, "juger": 2}
    sentences = [(lemma, f"Il faut [{lemma}] {n} fois.") for lemma in senses for n in range(5)]
    spare = make_corpus(sentences[:3], "spare")
    corpora = [make_corpus(sentences, "preferred"), spare]
    sampling = Sampling(lemmas=["juger"], pos=["VERB"], per_lemma=2, drop_repeats=True, seed=7)
    campaign = Campaign(name="verbs", inventory=make_inventory(senses))
    create_campaign(campaign, corpora, sampling, manager=boss)
    client, page = client_for(boss), "/campaigns/verbs/top-up/"

    shown = {field.name: field.value() for field in client.get(page).context["form"]}
    sent = {name: value for name, value in shown.items() if value}
    assert client.post(page, sent).context["form"].cleaned_data["sampling"] == sampling
    preview = client.post(page, sent | {"per_lemma": 3}).context
    assert preview["form"].cleaned_data["corpora"] == corpora
    assert [(each.lemma, len(each.picks)) for each in preview["draw"].lemmas] == [("juger", 1)]


def test_a_new_campaign_does_not_default_to_revised_senses(campaign, boss):
    imported, lemma = campaign.inventory_id, campaign.lemmas.get(name="juger")
    apply_revision(member(campaign, boss), drafting.draft_retirement(lemma, key("juger", 1)))
    field = client_for(boss).get("/new-campaign/").context["form"]["inventory"]
    assert (field.value(), field.field.queryset.count()) == (imported, 2)
