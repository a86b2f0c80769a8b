import pytest

from annotation.campaigns.lifecycle import create_campaign
from annotation.campaigns.members import add_member
from annotation.campaigns.sampling import Sampling
from annotation.models import Campaign, Role
from tests.builders import label_all, make_corpus, member


@pytest.fixture
def pilot(campaign, judge, boss):
    """The manager's place in a campaign on the same inventory, whose six items all have sense 2."""
    texts = [
        (verb, f"Le pilote {n} doit [{verb}].") for verb in ("aboutir", "juger") for n in "abc"
    ]
    pilot = Campaign(name="pilot", inventory=campaign.inventory, overlap=1)
    create_campaign(pilot, [make_corpus(texts, "pilot")], Sampling(), manager=boss)
    add_member(pilot, judge, Role.ANNOTATOR, actor=None)
    label_all(pilot, judge, lambda item: 2)
    return member(pilot, boss)


@pytest.fixture
def manager(campaign, boss):
    return member(campaign, boss)
