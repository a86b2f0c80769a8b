"""A campaign in which simulated answers, times and suggestions vary, by a seed."""

import random

from annotation.models import Claim
from tests.annotation.adjudication.acts import rule
from tests.builders import claim, key, label, make_campaign


def studied(staffed, annotators, judge, **rules):
    """Every other dispute is decided. The model has no answer for one item in ten."""
    chance = random.Random(4)
    campaign = staffed(make_campaign(per_lemma=15, control_share=0.4, **rules))
    items = list(campaign.items.order_by("rank"))
    truth = {item.pk: chance.choice([1, 1, 1, 2, 2, 3]) for item in items}
    model = {pk: chance.choice([number, number, 2]) for pk, number in truth.items()}
    for user in annotators:
        for slot in claim(campaign, user, 100):
            item, guess = slot.item, key(slot.item.lemma.lemma, model[slot.item_id])
            claims = Claim.objects.filter(assignment=slot)
            shown = item.rank % 10 and not item.control and campaign.suggestions != "off"
            if item.rank % 10 and campaign.suggestions != "off":
                ranking = [{"key": guess, "probability": 0.75}] if shown else None
                claims.update(prediction=guess, suggestion=ranking)
            first = chance.choice([truth[item.pk]] * 4 + [1, 3])
            first = "OTHER_POS" if item.rank == 7 else first
            label(user, slot, first, milliseconds=chance.randrange(900, 9000))
            if shown and item.rank != 7 and chance.random() < 0.4:
                label(user, slot, guess, milliseconds=500)
    for item in campaign.items.filter(status="disputed").order_by("rank")[::2]:
        rule(judge, item, truth[item.pk], reason="=As in the guidelines.")
    return campaign


def kappa(pairs):
    """Observed agreement and kappa, with chance within each lemma: (lemma, first, second)."""
    observed = sum(one == other for _lemma, one, other in pairs) / len(pairs)
    chance = 0
    for lemma in {pair[0] for pair in pairs}:
        own = [pair for pair in pairs if pair[0] == lemma]
        chance += sum(a[1] == b[2] for a in own for b in own) / len(own) / len(pairs)
    return observed, (observed - chance) / (1 - chance)
