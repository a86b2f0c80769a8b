"""The site's menus."""

from itertools import chain
from typing import NamedTuple

from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _

from annotation.models import Campaign, Role


class Link(NamedTuple):
    """`route` names the page. Routes named `<route>-…` are pages under it.

    `in_audits` is True for pages that only audits have, and False for those that they lack.
    """

    route: str
    title: Promise | str
    role: Role | None = None
    in_audits: bool | None = None

    def covers(self, route: str | None) -> bool:
        return f"{route}-".startswith(f"{self.route}-")

    def suits(self, campaign: Campaign) -> bool:
        return self.in_audits in (None, campaign.is_audit)


# In the top bar, for those who may start a campaign.
LIBRARY: list[Link] = [
    Link("inventories", _("Inventories")),
    Link("corpora", _("Corpora")),
]

# A campaign's main tabs.
WORK: list[Link] = [
    Link("campaign", _("Overview")),
    Link("label", _("Labelling"), Role.ANNOTATOR),
    Link("adjudicate", _("Adjudication"), Role.ADJUDICATOR),
    Link("agreement", _("Agreement"), Role.ADJUDICATOR, in_audits=False),
    Link("lab", _("Sense lab"), Role.ADJUDICATOR, in_audits=False),
    Link("gold", _("Gold"), Role.ADJUDICATOR, in_audits=False),
    Link("systems", _("Systems"), Role.ADJUDICATOR, in_audits=False),
    Link("precision", _("Precision"), Role.ADJUDICATOR, in_audits=True),
]

# A campaign's "Manage" menu, by what a manager is trying to do.
MANAGE: dict[Promise | str, list[Link]] = {
    _("Lead the team"): [
        Link("members", _("Members"), Role.MANAGER),
        Link("guidelines", _("Guidelines"), Role.MANAGER),
        Link("quality", _("Quality"), Role.MANAGER),
        Link("audit-log", _("Activity log"), Role.MANAGER),
    ],
    _("Add and correct data"): [
        Link("top-up", _("Add items"), Role.MANAGER, in_audits=False),
        Link("dropping", _("Drop or bring back"), Role.MANAGER),
        Link("import-labels", _("Import labels"), Role.MANAGER),
        Link("flags", _("Flags"), Role.MANAGER),
        Link("senses", _("Senses"), Role.MANAGER, in_audits=False),
    ],
    _("Use models"): [
        Link("suggestions", _("Suggestions"), Role.MANAGER, in_audits=False),
        Link("encoders", _("Train an encoder"), Role.MANAGER, in_audits=False),
        Link("parsing", _("Parsing"), Role.MANAGER),
    ],
    _("Run the campaign"): [
        Link("rules", _("Settings"), Role.MANAGER),
        Link("sources", _("Sources and licences"), Role.MANAGER, in_audits=False),
        Link("delete-campaign", _("Delete"), Role.MANAGER),
    ],
}


def has_page(campaign: Campaign, route: str | None) -> bool:
    links = chain(WORK, *MANAGE.values())
    return all(link.suits(campaign) for link in links if link.covers(route))
