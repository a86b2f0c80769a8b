"""The one form that renames a campaign, an inventory, a corpus or an account."""

from collections.abc import Callable, Sequence
from functools import partial

from django import forms
from django.contrib import messages
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import path, reverse
from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _

from annotation.accounts.users import rename_account
from annotation.campaigns.renaming import rename
from annotation.models import Membership, Role
from core.errors import PolysemeError
from core.staging import Staged
from corpora.models import Corpus
from frontend.access import administrator_page, campaign_page, library_page, visitor
from frontend.seen import overtaken, warn
from senses.models import Inventory


class RenameForm(forms.Form):
    name = forms.CharField(label=_("Name"))
    forget = forms.MultipleChoiceField(
        label=_("Former names to give up"),
        help_text=_("A name that you tick stops working, and is free for another."),
        widget=forms.CheckboxSelectMultiple,
        required=False,
    )

    def __init__(self, request: HttpRequest, name: str, former: Sequence[str]) -> None:
        super().__init__(request.POST or None, initial={"name": name})
        self.fields["forget"].choices = [(each, each) for each in former]  # type: ignore[attr-defined]
        if not former:
            del self.fields["forget"]


@campaign_page(Role.MANAGER)
def rename_campaign(request: HttpRequest, member: Membership) -> HttpResponse:
    return _rename_collection(request, member.campaign, "rules")


@library_page
def rename_corpus(request: HttpRequest, name: str) -> HttpResponse:
    return _rename_collection(request, Corpus.at_address(name), "corpora-detail")


@library_page
def rename_inventory(request: HttpRequest, name: str) -> HttpResponse:
    return _rename_collection(request, Inventory.at_address(name), "inventories-detail")


@administrator_page
def rename_person(request: HttpRequest, user_id: int) -> HttpResponse:
    person, back = User.objects.get(pk=user_id), reverse("accounts-detail", args=[user_id])
    former = person.former_names.order_by("pk").values_list("name", flat=True)
    form = RenameForm(request, person.username, list(former))
    note = _("The old name goes on working, to log in, in commands and in imported labels.")
    return _page(request, form, partial(rename_account, person), lambda _name: back, note)


def _rename_collection(request: HttpRequest, subject: Staged, own_page: str) -> HttpResponse:
    return _page(
        request,
        RenameForm(request, subject.name, subject.former_names),
        partial(rename, subject, actor=visitor(request)),
        lambda name: reverse(own_page, args=[name]),
        _("Addresses and commands with the old name go on working. Releases do not change."),
    )


def _page(
    request: HttpRequest,
    form: RenameForm,
    store: Callable[..., str],
    address: Callable[[str], str],
    note: Promise | str,
) -> HttpResponse:
    present = form.initial["name"]
    if overtaken(request, {"name": present}):
        warn(request, _("Its name is now “%s”.") % present)
    elif form.is_valid():
        try:
            name = store(form.cleaned_data["name"], forget=form.cleaned_data.get("forget", ()))
        except PolysemeError as error:
            form.add_error("name", str(error))
        else:
            messages.success(request, _("Its name is now “%s”.") % name)
            return redirect(address(name))
    context = {"form": form, "name": present, "note": note, "back": address(present)}
    return TemplateResponse(request, "frontend/renaming.html", context)


urlpatterns = [
    path("campaigns/<str:name>/rules/rename/", rename_campaign, name="rules-rename"),
    path("corpora/<str:name>/rename/", rename_corpus, name="corpora-rename"),
    path("inventories/<str:name>/rename/", rename_inventory, name="inventories-rename"),
    path("accounts/<int:user_id>/rename/", rename_person, name="accounts-rename"),
]
