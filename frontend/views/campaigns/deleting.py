"""Confirming the deletion of a campaign, an inventory or a corpus."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import path, reverse

from annotation.campaigns.deleting import Deletable, obstacle, request_deletion
from annotation.models import Membership, Role
from corpora.models import Corpus
from frontend.access import campaign_page, library_page, visitor
from senses.models import Inventory


@campaign_page(Role.MANAGER)
def delete_campaign(request: HttpRequest, member: Membership) -> HttpResponse:
    return _confirmation(request, member.campaign, "campaign")


@library_page
def delete_corpus(request: HttpRequest, name: str) -> HttpResponse:
    return _confirmation(request, Corpus.objects.get(name=name), "corpora-detail")


@library_page
def delete_inventory(request: HttpRequest, name: str) -> HttpResponse:
    return _confirmation(request, Inventory.objects.get(name=name), "inventories-detail")


def _confirmation(request: HttpRequest, subject: Deletable, own_page: str) -> HttpResponse:
    back = reverse(own_page, args=[subject.name])
    if request.method == "POST" and "confirmed" in request.POST:
        return redirect("job", request_deletion(subject, actor=visitor(request), back=back).pk)
    context = {"subject": subject, "obstacle": obstacle(subject), "back": back}
    return TemplateResponse(request, "frontend/deleting.html", context)


urlpatterns = [
    path("campaigns/<str:name>/delete/", delete_campaign, name="delete-campaign"),
    path("corpora/<str:name>/delete/", delete_corpus, name="corpora-delete"),
    path("inventories/<str:name>/delete/", delete_inventory, name="inventories-delete"),
]
