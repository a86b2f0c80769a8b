"""A form names the state that it was made on, and a stale one changes nothing.

A view calls `confirmed` or `overtaken` each time that it runs. `{% csrf_token %}` then puts the
fingerprints in the page's forms. A request that has none is a script's, and is let through.
"""

import json
from collections.abc import Callable, Mapping, Sequence, Set
from dataclasses import fields, is_dataclass
from functools import wraps
from types import FunctionType
from typing import Any

from django.contrib import messages
from django.core import signing
from django.db import transaction
from django.db.models import Model, QuerySet
from django.forms import BaseForm, BoundField
from django.http import HttpRequest, HttpResponse
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from annotation.models import Membership
from annotation.rules.locks import lock_campaign
from core.errors import PolysemeError

_PREVIEWED, _REPLACES = "previewed", "replaces"

_SIGNER = signing.Signer(salt="frontend.seen")
_MARK_CHARACTERS = 16


def confirmed(
    request: HttpRequest,
    pressed: bool,
    shown: Any,
    *,
    values: Sequence[BoundField] = (),
    figures: Sequence[tuple[Any, int]] = (),
) -> bool:
    """Whether the button was pressed on this very preview. If it was on another, say what differs.

    `shown` is all that the preview rests on. `values` are the fields that shape it, and `figures`
    its titled counts: those are named when they differ. Give nothing that the person may not see.
    """
    labels = {field.html_name: field.label for field in values}
    typed = _marks({field.html_name: _cleaned(field) for field in values})
    now = {"shown": _mark(shown), "values": typed, "figures": [count for _title, count in figures]}
    then = _exchange(request, _PREVIEWED, now)
    if pressed and then != now:
        changed = [name for name in typed if then["values"].get(name) != typed[name]]
        warn(
            request,
            *(_("You changed “%s”.") % labels[name] for name in changed),
            *(
                _("%(title)s: %(old)d before, %(new)d now.")
                % {"title": title, "old": old, "new": new}
                for (title, new), old in zip(figures, then["figures"], strict=False)
                if new != old
            ),
        )
    return pressed and then == now


def overtaken(request: HttpRequest, stored: Mapping[str, Any]) -> list[str]:
    """Name the parts of what a form replaces that someone has changed since it was drawn."""
    now = _marks(stored)
    then = _exchange(request, _REPLACES, now)
    return [name for name in now if then.get(name, now[name]) != now[name]]


def in_turn(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """For a campaign's page that calls `overtaken`: nobody writes between its check and its own."""

    @wraps(view)
    def page(request: HttpRequest, member: Membership, **arguments: Any) -> HttpResponse:
        if request.method != "POST":
            return view(request, member, **arguments)
        with transaction.atomic():
            member.campaign = lock_campaign(member.campaign_id)
            return view(request, member, **arguments)

    return page


def stamp(stored: Mapping[str, Any]) -> str:
    """The value of the hidden field `replaces`, for a form whose view does not draw its page."""
    return _SIGNER.sign_object(_marks(stored))


def warn(request: HttpRequest, *changes: Any) -> None:
    lead = _("Nothing has been done, as this has changed since you saw it.")
    advice = _("Check the page, then send it again.")
    messages.warning(request, " ".join([lead, *map(str, changes), advice]), extra_tags="pinned")


def stamps(request: HttpRequest) -> dict[str, str]:
    """The hidden fields that the forms of the answer to this request carry."""
    return dict(request.META.get("polyseme.seen", {}))


def forget_stamps(request: HttpRequest) -> None:
    request.META.pop("polyseme.seen", None)


def fingerprint(value: Any) -> str:
    """The same for equal values, in any process. Rows count by their id, and forms not at all."""
    return salted_hmac("frontend.seen", json.dumps(_plain(value)), algorithm="sha256").hexdigest()


def _exchange(request: HttpRequest, field: str, now: dict[str, Any]) -> dict[str, Any]:
    """Stamp the coming page with the present state, and return the one that was sent."""
    request.META["polyseme.seen"] = {**stamps(request), field: _SIGNER.sign_object(now)}
    if field not in request.POST:
        return now
    try:
        return dict(_SIGNER.unsign_object(request.POST[field]))
    except signing.BadSignature:
        raise PolysemeError(
            _("The form was not understood. Reload the page and try again.")
        ) from None


def _cleaned(field: BoundField) -> Any:
    """A preview that is drawn before anything is sent rests on the field's first value."""
    first = field.initial
    if first is None and field.widget_type == "select":
        first = field.subwidgets[0].data["value"]
    return getattr(field.form, "cleaned_data", {}).get(field.name, first) or None


def _marks(parts: Mapping[str, Any]) -> dict[str, str]:
    return {name: _mark(value) for name, value in parts.items()}


def _mark(value: Any) -> str:
    return fingerprint(value)[:_MARK_CHARACTERS]


def _plain(value: Any) -> Any:
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, Mapping | Set):
        parts = value.items() if isinstance(value, Mapping) else value
        return sorted(map(_plain, parts), key=repr)
    if isinstance(value, list | tuple | QuerySet):
        return [_plain(part) for part in value]
    if is_dataclass(value):
        return [_plain(getattr(value, field.name)) for field in fields(value)]
    if isinstance(value, Model):
        return str(value.pk)
    if isinstance(value, FunctionType):
        return f"{value.__module__}.{value.__qualname__}"
    return None if isinstance(value, BaseForm | BoundField) else str(value)
