"""In reading order, finishing a passage shows nothing of the next, though they share lemmas."""

import pytest

from annotation.campaigns.members import finish_units
from tests.builders import claim, client_for, label, make_text_campaign, member
from tests.routes.test_blindness import differences, routes, side_effects, steady

_SENTENCES = [f"La phrase {n} fait [{lemma}]." for n in range(4) for lemma in ("aboutir", "juger")]


@pytest.fixture
def campaign(staffed, ann, bea):
    """Ann and Bea have labelled the first passage, and differ on it."""
    documents = {"read": ["Il faut [aboutir] et [juger]."], "next": [*_SENTENCES, "Va [dormir]."]}
    campaign = staffed(make_text_campaign("verbs", documents))
    for number, user in enumerate((ann, bea), 1):
        for slot in claim(campaign, user, 2):
            label(user, slot, number)
    return campaign


@pytest.mark.one_database
def test_no_route_and_no_form_tells_of_a_passage_that_is_still_open(world, bea, both, boss):
    finish_units(member(world.campaign, both), world.campaign.units.all()[:1])
    about_it = [(r, a) for r, a in routes() if "name" in a or r.startswith("api:")]

    def look():
        client, seen = client_for(both), side_effects(world, both, "senses/")
        for route, arguments in about_it:
            for method in ("GET", "POST", "PUT")[: 3 if route.startswith("api:") else 1]:
                seen[route, method] = steady(world.call(client, method, route, arguments))
        page = world.call(client_for(boss), "GET", "agreement-sentences", ["name", "pk"])
        return {**seen, "to someone who may see": steady(page)}

    seen, telling = differences(world, bea, (1, 3), look)
    assert telling == {"to someone who may see"}
    by_lemma = "agreement-lemma", "agreement-sentences", "adjudicate-lemma", "api:guesses"
    assert {seen[route, "GET"][0] for route in (*by_lemma, "api:passage")} == {200}
    assert b"Il faut" in seen["api:disputes", "GET"][1]
    assert seen["lab-lemma", "GET"][0] == 403
