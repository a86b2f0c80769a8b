from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.db import transaction

from annotation.accounts.invitations import issue_invitation
from annotation.accounts.users import can_log_in, find_or_create_account, issue_token
from annotation.campaigns.members import add_member
from annotation.management.base import PolysemeCommand, Result, add_campaign_argument
from annotation.models import Campaign, Role


class Command(PolysemeCommand):
    help = "Give a person roles in a campaign, making the account if need be."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_campaign_argument(parser)
        parser.add_argument("user", help="the person's user name")
        parser.add_argument(
            "--role", choices=Role.values, action="append", required=True, help="may be repeated"
        )

    @transaction.atomic
    def run(self, **options: Any) -> Result:
        campaign = Campaign.named(options["campaign"])
        user, _created = find_or_create_account(options["user"])
        # `call_command` passes a keyword on as it is.
        roles = [options["role"]] if isinstance(options["role"], str) else options["role"]
        # Annotator first: whoever has overseen a campaign can no longer label it blind.
        for role in sorted(map(Role, roles), key=lambda role: role != Role.ANNOTATOR):
            member = add_member(campaign, user, role, actor=None)
        # No link may open an account that has an owner.
        link = f"{settings.SITE_URL}/" if can_log_in(user) else issue_invitation(user, by=None)
        return {
            "user": user.username,
            "roles": member.roles,
            "token": issue_token(user),
            "invitation": link,
        }

    def describe(self, result: Result) -> str:
        return (
            f"{result['user']} is now {' and '.join(result['roles'])}.\n"
            f"Send them this link: {result['invitation']}\n"
            f"Their API token, shown only now: {result['token']}"
        )
