"""What the tests of adjudication and quality keep doing."""

from annotation.adjudication.decisions import Verdict, decide
from annotation.campaigns.members import finish_lemma
from annotation.models import Campaign
from tests.builders import client_for, key, label_all, member


def disagree(campaign, ann, bea):
    """Make every item a dispute between senses 1 and 2, and return the items."""
    label_all(campaign, ann, lambda item: 1)
    label_all(campaign, bea, lambda item: 2)
    return list(campaign.items.regular().order_by("pk"))


def rule(user, item, *answers, **details):
    """`answers` are senses' numbers or special answers."""
    keys = tuple(key(item.lemma.lemma, a) if isinstance(a, int) else a for a in answers)
    return decide(adjudicator=user, item_id=item.pk, verdict=Verdict(keys, **details)).item


def disputes(campaign, user, query=""):
    response = client_for(user).send("GET", f"campaigns/{campaign.name}/disputes/?{query}")
    assert response.status_code == 200, response.content
    return response.json()["results"]


def finish(campaign, user, lemma="aboutir"):
    finish_lemma(member(campaign, user), campaign.lemmas.get(name=lemma))


def set_rules(campaign, **rules):
    Campaign.objects.filter(pk=campaign.pk).update(**rules)
    campaign.refresh_from_db()
