"""Whose account each annotator's name in a file goes to."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from itertools import count

from django.contrib.auth.models import User
from django.utils.translation import gettext as _

from annotation.accounts.users import can_log_in, find_accounts, name_key
from annotation.models import Campaign, Label, Membership
from core.errors import PolysemeError


@dataclass(frozen=True)
class Authors:
    """`chosen` gives a user name for some of a file's names. The others go to the same name.

    With a `team`, as on a page, a name that someone outside it has gets a new account instead.
    """

    chosen: Mapping[str, str] = field(default_factory=dict)
    team: Collection[int] | None = None

    def user_names(self, annotators: Iterable[str]) -> dict[str, str]:
        """Return the user name for each name: `Marie_Dupont` for `Marie Dupont`."""
        names = sorted(set(annotators))
        if self.team is None and (unknown := self.chosen.keys() - names):
            raise PolysemeError(_("No annotator in the file is named “%s”.") % min(unknown))
        spelt = {name: as_user_name(name) for name in names if name not in self.chosen}
        if self.team is None:
            _require_distinct(spelt)
        found = find_accounts([*spelt.values(), *self.chosen.values()])
        wanted = {name: self.chosen.get(name) or self._own(spelt[name], found) for name in names}
        first: dict[str, str] = {}
        return {
            name: found[own].username if own in found else first.setdefault(name_key(own), own)
            for name, own in wanted.items()
        }

    def is_outsider(self, user: User) -> bool:
        if self.team is None or user.pk in self.team:
            return False
        # An account that an undone import made is nobody's.
        ties = user.memberships, user.labels, user.invitations, user.api_tokens
        owned = user.is_superuser or not user.is_active or can_log_in(user)
        return owned or any(rows.exists() for rows in ties)

    def _own(self, username: str, found: dict[str, User]) -> str:
        """The same each time, so that a table sent again finds the account that it made."""
        own, numbers = username, count(2)
        while own in found and self.is_outsider(found[own]):
            own = f"{username}-{next(numbers)}"
            found |= find_accounts([own])
        return own


BY_NAME = Authors()


def team_of(manager: User, campaign: Campaign | None) -> set[int]:
    """The ids of those with a place or labels in the campaign, or in any of the manager's."""
    managed = manager.memberships.filter(is_manager=True).values_list("campaign", flat=True)
    campaigns = [campaign.pk] if campaign else list(managed)
    members = Membership.objects.filter(campaign__in=campaigns).values_list("user", flat=True)
    authors = Label.objects.filter(item__campaign__in=campaigns).values_list("annotator", flat=True)
    return {manager.pk, *members, *authors.distinct()}


def as_user_name(name: str) -> str:
    return re.sub(r"[^\w.@+-]+", "_", User.normalize_username(name))


def _require_distinct(spelt: Mapping[str, str]) -> None:
    by_key: dict[str, str] = {}
    for name, username in spelt.items():
        if (first := by_key.setdefault(name_key(username), name)) != name:
            message = _("“%(one)s” and “%(other)s” would be the same account. Rename one.")
            raise PolysemeError(message % {"one": first, "other": name})
