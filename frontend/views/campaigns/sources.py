"""Where a manager states the sources and licences that the dataset card credits."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import path
from django.utils.translation import gettext_lazy as _

from annotation.campaigns.sources import credit, may_state, sources_of
from annotation.models import Membership, Role
from corpora.models import Corpus
from frontend.access import campaign_page
from frontend.seen import in_turn, overtaken, warn
from frontend.views.importing.sources import AttributionForm
from senses.models import Inventory


@campaign_page(Role.MANAGER)
@in_turn
def sources_page(request: HttpRequest, member: Membership) -> HttpResponse:
    sources = sources_of(member.campaign)
    stated = {
        f"{_prefix(source)}-{name}": getattr(source, name)
        for source in sources
        for name in AttributionForm.base_fields
    }
    sent, changed = request.POST.copy(), overtaken(request, stated)
    if changed:
        told = _("A field now reads “%(now)s”, where you sent “%(sent)s”.")
        warn(request, *(told % {"now": stated[n], "sent": sent.get(n, "")} for n in changed))
        sent.update({name: stated[name] for name in changed})
    rows = [(source, _form(sent, member, source)) for source in sources]
    if not changed and all(form.is_valid() for _source, form in rows):
        for source, form in rows:
            credit(member, source, form.cleaned_data)
        messages.success(request, _("Saved."))
        return redirect(request.path)
    return TemplateResponse(request, "frontend/campaigns/sources.html", {"rows": rows})


def _prefix(source: Inventory | Corpus) -> str:
    return f"{source._meta.model_name}{source.pk}"


def _form(sent: QueryDict, member: Membership, source: Inventory | Corpus) -> forms.Form:
    form = AttributionForm(sent or None, prefix=_prefix(source))
    for name, field in form.fields.items():
        field.initial = getattr(source, name)
        # A corpus that was added since the page was drawn is not in the answer.
        unsent = form.is_bound and form.add_prefix(name) not in sent
        field.disabled = unsent or not may_state(member, source, name)
    return form


urlpatterns = [path("campaigns/<str:name>/sources/", sources_page, name="sources")]
