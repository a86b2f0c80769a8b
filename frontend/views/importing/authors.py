"""The part of an import's preview that says whose account each name goes to."""

from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from typing import Any

from django import forms
from django.contrib.auth.models import User
from django.utils.translation import gettext_lazy as _

from annotation.accounts.users import find_accounts, secret_digest
from annotation.importing.authors import Authors, as_user_name
from core import limits
from core.text import fold

# Two letters swapped in a name of five still pass.
_ALIKE = 0.8


class AuthorsForm(forms.Form):
    """Once valid, `cleaned_data` has `accounts`: the names that the manager has sent elsewhere."""

    def __init__(
        self, *arguments: Any, names: Iterable[str], team: set[int], **options: Any
    ) -> None:
        super().__init__(*arguments, **options)
        self._authors = Authors(team=team)
        every = self._authors.user_names(names)
        self._proposed = dict(list(every.items())[: limits.MAPPED_NAMES])
        self.unlisted = len(every) - len(self._proposed)
        known = User.objects.filter(pk__in=team).order_by("username")
        choices = {user.username: _("%s (in your team)") % user for user in known}
        new = {
            own: _("%s (new account)") % own
            for own in self._proposed.values()
            if own not in choices
        }
        self.outsiders = self._outsiders()
        folded = {fold(username): username for username in choices}
        self._lookalikes = {
            own: folded[close]
            for own in new
            for close in get_close_matches(fold(own), folded, n=1, cutoff=_ALIKE)
        }
        for name, own in self._proposed.items():
            offered = new | choices
            if outsider := self.outsiders.get(name):
                offered[outsider] = _("%s (an account outside your team)") % outsider
            self.fields[_field_name(name)] = forms.ChoiceField(
                label=name, choices=list(offered.items()), initial=own, required=False
            )

    def author_fields(self) -> Iterator[tuple[forms.BoundField, str | None, str | None]]:
        """Each with the outsider who has its name, and the teammate whose name it may misspell."""
        for name, own in self._proposed.items():
            yield self[_field_name(name)], self.outsiders.get(name), self._lookalikes.get(own)

    def clean(self) -> dict[str, Any]:
        super().clean()
        data = self.cleaned_data
        chosen = {name: data.pop(_field_name(name), "") for name in self._proposed}
        data["accounts"] = {
            n: own for n, own in chosen.items() if own not in ("", self._proposed[n])
        }
        return data

    def _outsiders(self) -> dict[str, str]:
        found = find_accounts(map(as_user_name, self._proposed))
        namesakes = {name: found.get(as_user_name(name)) for name in self._proposed}
        return {n: u.username for n, u in namesakes.items() if u and self._authors.is_outsider(u)}


def _field_name(name: str) -> str:
    # By the name and not its place: a preview that runs out of time may find other names.
    return f"author-{secret_digest(name)[:12]}"
