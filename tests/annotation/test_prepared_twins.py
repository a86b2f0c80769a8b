"""Every prepared statement of the project finds the same rows compiled as in the plain ORM.

Statements are looked for in the sources, so a new one fails here until `work` reaches it.
"""

from collections import Counter
from importlib import import_module
from pathlib import Path

import django
import pytest
from django.apps import apps
from django.db import models, transaction

from annotation.accounts.users import issue_token
from annotation.models import Campaign, Membership
from annotation.revisions.applying import apply_revision
from annotation.revisions.drafting import draft_retirement
from core import prepared
from core.prepared import Prepared
from tests.annotation.suggestions.fakes import prepare
from tests.builders import client_for, key, make_campaign, make_text_campaign, member

_ROOT = Path(prepared.__file__).parents[1]
_PACKAGES = "annotation", "core", "corpora", "frontend", "polyseme", "senses"


@pytest.fixture(autouse=True)
def _compiled_on_any_django(monkeypatch):
    monkeypatch.setattr(prepared, "_CHECKED_DJANGOS", {django.VERSION[:2]})


@pytest.fixture
def work(staffed, ann, bea, judge, boss, fake_encoder):
    """Claims and labels through the API, with suggestions, a dispute and a revision."""
    campaign = staffed(make_campaign(per_lemma=4, control_share=0))
    prepare(campaign)

    def claim(user, count):
        response = client_for(user).send("POST", "campaigns/verbs/claims/", {"count": count})
        client_for(user).send("POST", "campaigns/verbs/claims/", {"count": 0, "known": []})
        return response.json()

    def put(user, slot, number, **more):
        body = {"label": key(slot["occurrence"]["lemma"], number), **more}
        response = client_for(user).send("PUT", f"assignments/{slot['id']}/label/", body)
        assert response.status_code == 200

    def work():
        anns = claim(ann, 2)
        for slot in anns:
            put(ann, slot, 1, sequence=1, upcoming=[anns[-1]["id"]])
        for number, slot in enumerate(claim(bea, 2), 1):
            put(bea, slot, number)
        put(ann, anns[0], 2, sequence=2, comment="Plutôt le second.")
        put(ann, anns[1], 2, sequence=2)
        claim(ann, 1)
        lemma = Campaign.objects.get().lemmas.get(lemma=anns[0]["occurrence"]["lemma"])
        apply_revision(member(campaign, boss), draft_retirement(lemma, key(lemma.lemma, 3)))
        prepare(campaign)
        put(ann, claim(ann, 8)[0], 1)
        staffed(make_text_campaign(suggestions="off"))
        client_for(ann).send("POST", "campaigns/story/claims/", {"count": 2})
        token = {"Authorization": f"Token {issue_token(bea)}"}
        client_for(None).get("/api/v1/campaigns/verbs/progress/", headers=token)

    return work


def every_statement():
    found = {}
    for path in (path for package in _PACKAGES for path in (_ROOT / package).rglob("*.py")):
        if "Prepared" in path.read_text():
            module = import_module(".".join(path.relative_to(_ROOT).with_suffix("").parts))
            statements = [each for each in vars(module).values() if isinstance(each, Prepared)]
            found |= {each: f"{each.__module__}.{each.__name__}" for each in statements}
    return found


def contents(value, within=()):
    """All that a row holds: its types, the fields that were read, and the rows read beside it."""
    if isinstance(value, models.Model):
        if id(value) in within:
            return value.pk
        held = vars(value) | value._state.fields_cache | {"_state": value._state.adding}
        return sorted((name, contents(held[name], (*within, id(value)))) for name in held)
    if isinstance(value, tuple):
        return tuple(map(contents, value))
    return repr(bytes(value) if isinstance(value, memoryview) else value)


def test_every_statement_finds_the_same_rows_both_ways(work, settings, monkeypatch):
    call, found_rows, differing = Prepared.__call__, set(), set()

    def both_ways(statement, *arguments, **shape):
        settings.PLAIN_QUERIES = True
        plain = call(statement, *arguments, **shape)
        settings.PLAIN_QUERIES = False
        compiled = call(statement, *arguments, **shape)
        gather = list if statement.__wrapped__(*arguments, **shape).ordered else Counter
        if gather(repr(contents(r)) for r in plain) != gather(repr(contents(r)) for r in compiled):
            differing.add(statement.__name__)
        if compiled:
            found_rows.add(statement)
        return compiled

    monkeypatch.setattr(Prepared, "__call__", both_ways)
    work()
    assert differing == set()
    assert [name for each, name in every_statement().items() if each not in found_rows] == []


def test_the_work_stores_the_same_rows_both_ways(work, settings, monkeypatch):
    # Else the clock would decide whether a member's rank is stored.
    monkeypatch.setattr(Membership, "was_just_active", False)

    def stored(model):
        # Left out: times, and ids, which PostgreSQL does not give twice.
        kinds = models.BooleanField, models.CharField, models.TextField, models.IntegerField
        fields = [f for f in model._meta.fields if isinstance(f, kinds) and not f.primary_key]
        empty = [models.Q(**{f"{f.name}__isnull": True}) for f in model._meta.fields if f.null]
        return list(model.objects.order_by("pk").values_list(*(f.name for f in fields), *empty))

    names = "Membership", "Item", "Assignment", "Claim", "Label", "Decision"
    tables = []
    for plain in (False, True):
        settings.PLAIN_QUERIES = plain
        with transaction.atomic():
            work()
            tables.append({name: stored(apps.get_model("annotation", name)) for name in names})
            transaction.set_rollback(True)
    assert tables[0] == tables[1]
    assert all(tables[0].values())
