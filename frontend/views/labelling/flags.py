"""Where a manager mends, drops or keeps the occurrences that annotators have flagged."""

import re
from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Prefetch, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import path
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from annotation.labelling.flags import dismiss_flags, drop_item, mend_item, open_flags
from annotation.models import Item, Membership, Role
from annotation.rules.policies import open_lemmas
from core import limits
from core.errors import PolysemeError
from corpora.models import Occurrence
from frontend.access import campaign_page

_ITEMS_A_PAGE = 25
# A word with its combining accents, then what parts it from the next.
_WORD = re.compile(r"([\w\u0300-\u036f]+)([^\w]*)")


class MendForm(forms.Form):
    """The target runs from the first word ticked to the last."""

    words = forms.TypedMultipleChoiceField(
        coerce=int, error_messages={"required": _("Tick the word that is the target.")}
    )
    lemma = forms.CharField(label=_("Lemma"), max_length=limits.LEMMA_CHARACTERS)

    def __init__(self, occurrence: Occurrence, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._matches = list(_WORD.finditer(occurrence.sentence.text))
        field = self.fields["words"]
        assert isinstance(field, forms.ChoiceField)
        field.choices = [(index, match[1]) for index, match in enumerate(self._matches)]
        self.initial = {
            "lemma": occurrence.lemma,
            "words": [
                index
                for index, match in enumerate(self._matches)
                if match.start(1) < occurrence.end and occurrence.start < match.end(1)
            ],
        }

    def pieces(self) -> list[tuple[str, str, bool]]:
        """Each word, what follows it, and whether it is ticked."""
        ticked = set(map(str, self["words"].value()))
        return [(m[1], m[2], str(index) in ticked) for index, m in enumerate(self._matches)]

    def correction(self) -> dict[str, Any]:
        words = self.cleaned_data["words"]
        start, end = self._matches[min(words)].start(1), self._matches[max(words)].end(1)
        return {"lemma": self.cleaned_data["lemma"], "start": start, "end": end}


def _flagged_items(member: Membership) -> QuerySet[Item]:
    flags = open_flags(member)
    listed = Prefetch("flags", flags.select_related("annotator").order_by("pk"))
    items = Item.objects.filter(pk__in=flags.values("item")).order_by("rank")
    return items.select_related("lemma", "occurrence__sentence").prefetch_related(listed)


@campaign_page(Role.MANAGER)
def flags(request: HttpRequest, member: Membership) -> HttpResponse:
    page = Paginator(_flagged_items(member), _ITEMS_A_PAGE).get_page(request.GET.get("page"))
    context = {"page": page, "hidden_lemmas": open_lemmas(member).count()}
    return TemplateResponse(request, "frontend/workspace/flags.html", context)


@campaign_page(Role.MANAGER)
def mend(request: HttpRequest, member: Membership, pk: int) -> HttpResponse:
    item = _flagged_items(member).get(pk=pk)
    form = MendForm(item.occurrence, request.POST or None)
    if form.is_valid():
        try:
            mend_item(member, pk, **form.correction())
        except PolysemeError as error:
            form.add_error(None, str(error))
        else:
            messages.success(request, _("The occurrence is mended, and will be labelled afresh."))
            return redirect("flags", member.campaign.name)
    return TemplateResponse(request, "frontend/workspace/mend.html", {"form": form, "item": item})


@require_POST
@campaign_page(Role.MANAGER)
def drop(request: HttpRequest, member: Membership, pk: int) -> HttpResponse:
    drop_item(member, pk)
    messages.success(request, _("The item is dropped."))
    return redirect("flags", member.campaign.name)


@require_POST
@campaign_page(Role.MANAGER)
def keep(request: HttpRequest, member: Membership, pk: int) -> HttpResponse:
    dismiss_flags(member, pk)
    messages.success(request, _("The item stays as it is."))
    return redirect("flags", member.campaign.name)


urlpatterns = [
    path("campaigns/<str:name>/flags/", flags, name="flags"),
    path("campaigns/<str:name>/flags/<int:pk>/mend/", mend, name="flags-mend"),
    path("campaigns/<str:name>/flags/<int:pk>/drop/", drop, name="flags-drop"),
    path("campaigns/<str:name>/flags/<int:pk>/keep/", keep, name="flags-keep"),
]
