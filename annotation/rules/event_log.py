"""Writing the activity log."""

from typing import Any

from django.contrib.auth.models import User

from annotation.models import Campaign, Event


def log_event(campaign: Campaign, actor: User | None, action: str, /, **details: Any) -> Event:
    """Record an act. Details name a lemma under `lemma` if they tell anything of its labels."""
    return Event.objects.create(campaign=campaign, actor=actor, action=action, details=details)
