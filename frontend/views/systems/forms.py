"""Naming a system whose file was uploaded, and ordering a language model's answers."""

from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from annotation.models import Campaign
from annotation.systems.prompts import INSTRUCTIONS
from annotation.systems.runs import DEFAULT_TOKENS, Order
from annotation.systems.servers import Server
from core import limits
from core.staging import checked_name
from frontend.fields import checked_by


class ImportForm(forms.Form):
    system = forms.CharField(label=_("The system's name"), max_length=limits.NAME_CHARACTERS)
    release = forms.CharField(required=False, widget=forms.HiddenInput)
    replace = forms.BooleanField(label=_("Replace the system that has this name"), required=False)

    def __init__(self, campaign: Campaign, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._taken = set(campaign.systems.values_list("name", flat=True))
        if not self._taken:
            del self.fields["replace"]

    def clean_system(self) -> str:
        return checked_by(checked_name, self.cleaned_data["system"])

    def clean(self) -> dict[str, Any]:
        chosen = self.cleaned_data
        if chosen.get("system") in self._taken and not chosen.get("replace"):
            self.add_error("system", _("A system has this name. Choose another, or replace it."))
        return chosen


class OrderForm(forms.Form):
    server = forms.ChoiceField(label=_("Language model"))
    system = forms.CharField(
        label=_("The system's name"),
        help_text=_("Leave it blank for the model's. Give an earlier run's name to go on with it."),
        max_length=limits.NAME_CHARACTERS,
        required=False,
    )
    tokens = forms.IntegerField(
        label=_("Budget, in tokens"),
        help_text=_("Paid services bill by the token. An item takes a few hundred."),
        initial=DEFAULT_TOKENS,
        min_value=1,
        max_value=limits.BUDGET,
    )
    items = forms.IntegerField(
        label=_("Items, at most"),
        help_text=_("Try a few first. Leave it blank for all."),
        required=False,
        min_value=1,
        max_value=limits.BUDGET,
    )
    instructions = forms.CharField(
        label=_("Instructions"),
        help_text=_("The guidelines, the senses and the sentence follow them."),
        initial=INSTRUCTIONS,
        max_length=limits.GUIDELINES_CHARACTERS,
        widget=forms.Textarea(attrs={"rows": 4}),
    )
    agreed = forms.BooleanField(
        label=_("The sentences, senses and guidelines may be sent to this model's server")
    )

    def __init__(self, servers: dict[str, Server], *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        title = gettext("%(name)s: %(model)s, at %(host)s")
        self.fields["server"].choices = [  # type: ignore[attr-defined]
            (name, title % {"name": name, "model": server.model, "host": server.host})
            for name, server in servers.items()
        ]

    def order(self) -> Order:
        chosen = {name: self.cleaned_data[name] for name in Order._fields}
        return Order(**chosen | {"system": chosen["system"] or chosen["server"]})
