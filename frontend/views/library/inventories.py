"""Pages to list, search and read inventories, and to fetch one from Wiktionary."""

import re
from collections.abc import Sequence
from functools import partial
from itertools import groupby
from operator import attrgetter
from pathlib import Path
from tempfile import TemporaryDirectory

from django import forms
from django.conf import settings
from django.core.paginator import Page, Paginator
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.template.response import TemplateResponse
from django.urls import path, reverse
from django.utils.text import slugify
from django.utils.translation import gettext_lazy as _

from annotation.exports.inventory import write_senses
from annotation.jobs.queueing import enqueue
from core import limits
from core.pos import VERB
from frontend.access import library_page, visitor
from frontend.downloads import attachment
from frontend.fields import LemmasField, NameField, checked_by
from frontend.waiting import revisions_in, worked_out
from senses.formats.mediawiki import check_contact, check_typed_lemmas
from senses.formats.records import EntryRecord
from senses.formats.writing import as_wikitext
from senses.models import Entry, Inventory, Sense
from senses.revising import entry_records
from senses.searching import describe_lemmas, find_lemmas

_LEMMAS_PER_PAGE = 50


class _WordsField(LemmasField):
    def _split(self, text: str) -> list[str]:
        parts = super()._split(text)
        # On one line with no comma, spaces part the words; `se` belongs to the next.
        return parts if len(parts) > 1 else re.split(r"(?<!\bse) ", text)


class _FetchForm(forms.Form):
    lemmas = _WordsField(
        label=_("Words"),
        widget=forms.Textarea({"rows": 6, "lang": "fr", "placeholder": "aboutir, convenir, juger"}),
        help_text=_("Dictionary forms, with commas or one a line. Pronominal entries come too."),
    )
    pos = forms.ChoiceField(
        label=_("Part of speech"),
        choices=[
            (VERB, _("Verb")),
            ("NOUN", _("Noun")),
            ("ADJ", _("Adjective")),
            ("ADV", _("Adverb")),
        ],
    )
    name = NameField(Inventory, label=_("Name of the inventory"))
    contact = forms.CharField(
        label=_("Your email or web address"),
        help_text=_("Sent to Wiktionary, whose rules ask every program for a contact."),
    )

    def clean_lemmas(self) -> list[str]:
        lemmas: list[str] = self.cleaned_data["lemmas"]
        checked_by(check_typed_lemmas, lemmas)
        return lemmas

    def clean_contact(self) -> str:
        checked_by(check_contact, self.cleaned_data["contact"])
        return str(self.cleaned_data["contact"])


@library_page
def inventory_list(request: HttpRequest) -> HttpResponse:
    context = {"inventories": Inventory.objects.all()}
    return TemplateResponse(request, "frontend/inventories/list.html", context)


@library_page
def inventory_page(request: HttpRequest, name: str) -> HttpResponse:
    inventory = Inventory.at_address(name)
    query, in_glosses = request.GET.get("q", "").strip(), request.GET.get("in") == "glosses"
    search = partial(_found, inventory, query, request.GET.get("page"), in_glosses=in_glosses)
    is_long = inventory.sense_count > limits.SENSES_SEARCHED_IN_A_REQUEST
    page = worked_out(request, name, search, is_long=is_long, state=revisions_in(inventory))
    context = {
        "inventory": inventory,
        "query": query,
        "in_glosses": in_glosses,
        "page": page,
        "hits": describe_lemmas(inventory, list(page), query if in_glosses else ""),
    }
    return TemplateResponse(request, "frontend/inventories/inventory.html", context)


def _found(inventory: Inventory, query: str, number: str | None, *, in_glosses: bool) -> Page:
    rows = find_lemmas(inventory, query, in_glosses=in_glosses)
    # Of numbers, or a worker would have to keep the rows of every page.
    page: Page = Paginator(range(rows.count()), _LEMMAS_PER_PAGE).get_page(number)
    page.object_list = list(rows[max(page.start_index() - 1, 0) : page.end_index()])
    return page


@library_page
def lemma_page(request: HttpRequest, name: str, pk: int) -> HttpResponse:
    """One entry's address shows every entry of its lemma, as annotators get them."""
    inventory = Inventory.at_address(name)
    entry = _entry(inventory, pk)
    senses = Sense.objects.offered(inventory.pk).filter(
        entry__lemma=entry.lemma, entry__pos=entry.pos
    )
    by_entry = groupby(senses.select_related("entry"), attrgetter("entry"))
    context = {
        "inventory": inventory,
        "entry_id": pk,
        "lemma": entry.lemma,
        "pos": entry.pos,
        "entries": [(entry, list(group)) for entry, group in by_entry],
    }
    return TemplateResponse(request, "frontend/inventories/lemma.html", context)


@library_page
def download(request: HttpRequest, name: str, pk: int) -> FileResponse:
    """The same entries as a page, a table or Wiktionary's markup."""
    inventory, suffix = Inventory.at_address(name), request.GET.get("as", "html")
    entry = _entry(inventory, pk)
    entries = entry_records(inventory, (entry.lemma, entry.pos))
    if not entries or suffix not in _WRITERS:
        raise Http404
    credit = " · ".join(filter(None, [inventory.source, inventory.licence, inventory.notice]))
    stem = slugify(entry.lemma, allow_unicode=True) or entry.pos
    return attachment(_WRITERS[suffix](entries, credit).encode(), f"{stem}.{suffix}")


def _entry(inventory: Inventory, pk: int) -> Entry:
    """A word keeps its address once a copy has revised it."""
    return Entry.objects.get(pk=pk, inventory__in=[inventory.pk, inventory.base_id])


def _as_page(entries: Sequence[EntryRecord], credit: str) -> str:
    context = {"lemma": entries[0].lemma, "entries": entries, "credit": credit}
    return render_to_string("frontend/inventories/document.html", context)


def _as_table(entries: Sequence[EntryRecord], _credit: str) -> str:
    with TemporaryDirectory() as folder:
        write_senses(table := Path(folder, "senses.csv"), entries, with_examples=True)
        # Without this mark, Excel misreads accents.
        return "\ufeff" + table.read_bytes().decode()


_WRITERS = {"html": _as_page, "csv": _as_table, "wiki": as_wikitext}


@library_page
def fetch_page(request: HttpRequest) -> HttpResponse:
    user = visitor(request)
    initial = {"contact": settings.WIKTIONARY_CONTACT or user.email}
    form = _FetchForm(request.POST if request.method == "POST" else None, initial=initial)
    if form.is_valid():
        parameters = {**form.cleaned_data, "back": reverse("inventories-fetch")}
        return redirect("job", enqueue("fetch_inventory", parameters, requested_by=user).pk)
    return TemplateResponse(request, "frontend/inventories/fetch.html", {"form": form})


urlpatterns = [
    path("inventories/", inventory_list, name="inventories"),
    path("inventories/<str:name>/", inventory_page, name="inventories-detail"),
    path("inventories/<str:name>/entries/<int:pk>/", lemma_page, name="inventories-entry"),
    path("inventories/<str:name>/entries/<int:pk>/file/", download, name="inventories-download"),
    path("new-inventory/wiktionary/", fetch_page, name="inventories-fetch"),
]
