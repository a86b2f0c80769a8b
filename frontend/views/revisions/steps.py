"""The steps that every revision takes: a form, a preview, and only then the change."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from annotation.lab.adopting import apply_with_gold, preview_with_gold
from annotation.models import Membership, Revision
from annotation.revisions.applying import exercises_cut_off, is_long, require_may_apply
from annotation.revisions.jobs import request_revision
from core import limits
from core.errors import PolysemeError
from frontend.seen import confirmed, fingerprint
from frontend.views.revisions.summaries import costs, summary
from frontend.waiting import LOOK, worked_out

_OWN_FIELDS = ("csrfmiddlewaretoken", "previewed", "visit", "step", "version", "reason")


class _Confirmation(forms.Form):
    version = forms.IntegerField(widget=forms.HiddenInput)
    reason = forms.CharField(
        label=gettext_lazy("Reason, for the record (optional)"),
        max_length=limits.COMMENT_CHARACTERS,
        required=False,
    )


def form_data(request: HttpRequest) -> QueryDict | None:
    return request.POST if request.method == "POST" else None


def form_step(
    request: HttpRequest,
    member: Membership,
    form: forms.Form,
    draft: Callable[[], Revision],
    template: str,
    context: dict[str, Any],
) -> HttpResponse:
    """Show the form until it gives a draft; then go on to the preview."""
    if form.is_valid() and request.POST.get("step") != "edit":
        try:
            revision = draft()
        except PolysemeError as error:
            form.add_error(None, str(error))
        else:
            return preview_step(request, member, revision, form)
    return TemplateResponse(request, f"frontend/revisions/{template}", {"form": form, **context})


def preview_step(
    request: HttpRequest, member: Membership, draft: Revision, form: forms.Form | None = None
) -> HttpResponse:
    """Apply the draft if this very one has been previewed, and preview it if not."""
    name, version = member.campaign.name, member.campaign.senses_version
    back = reverse("senses", args=[name])
    if draft.lemma_id:
        back = reverse("senses-lemma", args=[name, draft.lemma_id])
    pressed, confirmation = request.POST.get("step") == "apply", _Confirmation(request.POST)
    outdated = pressed and request.POST.get("version") != str(version)
    shown = [draft.number, draft.before, draft.after, draft.successors, draft.only_items]
    foresee = partial(_effect, member, draft, fingerprint(shown))
    effect = worked_out(request, _("Revising the senses"), foresee, is_long=_is_a_job(draft))
    agreed = confirmed(request, pressed and not outdated, shown, figures=costs(effect))
    if agreed and confirmation.is_valid():
        reason = confirmation.cleaned_data["reason"]
        return _put_in_force(request, member, draft, reason, back, effect)
    since = member.campaign.revisions.none()
    if outdated and confirmation.is_valid():
        since = member.campaign.revisions.filter(number__gt=confirmation.cleaned_data["version"])
    if not agreed:
        reason = request.POST.get("reason")
        confirmation = _Confirmation(initial={"version": version, "reason": reason})
    context = {
        **summary(draft, effect),
        "exercises": exercises_cut_off(draft),
        "obstacle": _obstacle(member, draft),
        "lemma": draft.lemma,
        "form": confirmation,
        "typed": _typed(request),
        "editable": form is not None,
        "outdated": outdated,
        "records": [summary(revision, None) for revision in since],
        "back": back,
    }
    return TemplateResponse(request, "frontend/revisions/preview.html", context)


def _effect(member: Membership, draft: Revision, _name: str) -> Counter[str] | None:
    """A draft has no id, so a name tells its result from another draft's."""
    return preview_with_gold(member, draft)


def _is_a_job(draft: Revision) -> bool:
    # The verdicts that come and go with a sense are given only in a request.
    return is_long(draft) and "gold" not in draft.before | draft.after


def _typed(request: HttpRequest) -> list[tuple[str, str]]:
    sent = request.POST or request.GET
    return [(k, v) for k, values in sent.lists() if k not in _OWN_FIELDS for v in values]


def _obstacle(member: Membership, draft: Revision) -> str:
    try:
        require_may_apply(member, draft)
    except PolysemeError as error:
        return str(error)
    return ""


def _put_in_force(
    request: HttpRequest,
    member: Membership,
    draft: Revision,
    reason: str,
    back: str,
    effect: Counter[str] | None,
) -> HttpResponse:
    if _is_a_job(draft):
        # Figures that a worker made for the preview have not been counted again.
        agreed = effect if LOOK in request.POST else None
        return redirect("job", request_revision(member, draft, reason, back=back, agreed=agreed).pk)
    apply_with_gold(member, draft, reason)
    messages.success(request, _("Revision %(number)s is in force.") % {"number": draft.number})
    return redirect(back)
