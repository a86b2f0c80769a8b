"""Renaming a campaign, an inventory or a corpus. Releases keep the names that they froze."""

from collections.abc import Collection

from django.contrib.auth.models import User
from django.db import transaction

from annotation.models import Campaign
from annotation.rules.event_log import log_event
from annotation.rules.locks import lock_campaign, locked
from core.lookups import find
from core.staging import Staged, require_still_named
from corpora.models import Corpus


@transaction.atomic
def rename(subject: Staged, name: str, *, actor: User | None, forget: Collection[str] = ()) -> str:
    """Return the name as it is stored. Former names go on working, except those in `forget`."""
    # Campaigns first, as when items are added.
    users = _locked_users(subject) if isinstance(subject, Corpus) else []
    before, subject = subject.name, find(locked(type(subject).objects.all()), pk=subject.pk)
    require_still_named(before, subject.name)
    subject.rename(name, forget=forget)
    if isinstance(subject, Campaign) and subject.name != before:
        log_event(subject, actor, "campaign_renamed", before=before, after=subject.name)
    for campaign in users:
        for draw in campaign.draws:
            draw["corpora"] = [subject.name if each == before else each for each in draw["corpora"]]
        campaign.save(update_fields=["draws"])
    return subject.name


def _locked_users(corpus: Corpus) -> list[Campaign]:
    return [
        lock_campaign(pk) for pk in corpus.campaigns.order_by("pk").values_list("pk", flat=True)
    ]
