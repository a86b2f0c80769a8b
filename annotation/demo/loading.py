"""Building the demo campaign from its files."""

from pathlib import Path

from django.db import transaction
from django.utils.translation import gettext as _

from annotation.accounts.users import create_account, find_accounts
from annotation.campaigns.lifecycle import create_campaign
from annotation.campaigns.members import add_member
from annotation.campaigns.sampling import Sampling
from annotation.demo.access import CAMPAIGN_NAME, visitor_name
from annotation.demo.simulation import simulate_work
from annotation.lab.computing import request_computation
from annotation.models import Campaign, Role
from core.errors import PolysemeError
from core.tables import read_table
from corpora.importing import import_corpus
from corpora.models import Corpus
from senses.formats import read_inventory
from senses.importing import store_inventory
from senses.models import Inventory

_DATA = Path(__file__).parent / "data"
_SOURCE = "Model-written for Polyseme's demo"
_GUIDELINES = """\
Choose the sense that the verb has **in this sentence**.

- If two senses fit, take the more specific one and mark your label as unsure.
- If the marked word is an adjective or a noun here, answer OTHER_POS.
- If no sense fits, answer MISSING_SENSE and propose a gloss.

The senses and sentences are model-written, and your two colleagues are simulated.

---

Choisissez le sens que le verbe a **dans cette phrase**.

- Si deux sens conviennent, prenez le plus précis et marquez votre étiquette comme incertaine.
- Si le mot repéré est ici un adjectif ou un nom, répondez « Autre catégorie ».
- Si aucun sens ne convient, répondez « Sens manquant » et proposez une glose.

Les sens et les phrases sont écrits par un modèle, et vos deux collègues sont simulés.
"""


@transaction.atomic
def load_demo() -> None:
    """Make the demo campaign, unless an earlier run has."""
    if campaign := Campaign.objects.filter(name=CAMPAIGN_NAME).first():
        if not campaign.members.filter(user__username=visitor_name(Role.MANAGER)).exists():
            raise PolysemeError(
                _("A campaign of yours is named “demo”. Run the demo in another POLYSEME_HOME.")
            )
        return
    if taken := find_accounts(map(visitor_name, Role)):
        raise PolysemeError(
            _("An account of yours is named “%s”. Run the demo in another POLYSEME_HOME.")
            % min(taken)
        )
    inventory = Inventory(name="Demo verbs (model-written)", source=_SOURCE)
    store_inventory(inventory, read_inventory(_DATA / "senses.jsonl"))
    corpus = Corpus(name="Demo sentences (model-written)", source=_SOURCE, language="fr")
    import_corpus(corpus, [_DATA / "sentences.conllu"])
    campaign = Campaign(name=CAMPAIGN_NAME, inventory=inventory, guidelines=_GUIDELINES)
    create_campaign(campaign, [corpus], Sampling(), manager=None)
    visitors = {
        role: add_member(campaign, create_account(visitor_name(role)), role, actor=None)
        for role in Role
    }
    rows = read_table(_DATA / "sentences.tsv", ["text", "sense", "alternative"])
    simulate_work(campaign, {row["text"]: row for _line, row in rows})
    request_computation(visitors[Role.MANAGER], None, back=f"/campaigns/{CAMPAIGN_NAME}/lab/")
