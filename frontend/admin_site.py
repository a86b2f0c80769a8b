"""Django's admin site, cut down to adding accounts and granting rights."""

from typing import Any

from django.contrib import admin
from django.contrib.auth import admin as auth_admin
from django.contrib.auth.forms import AdminUserCreationForm
from django.contrib.auth.models import Group, User
from django.core.exceptions import ValidationError
from django.http import HttpRequest
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from annotation.accounts.users import checked_name, find_accounts
from annotation.campaigns.members import give_up_work
from core.errors import PolysemeError


class _Site(admin.AdminSite):
    site_header = site_title = "Polyseme"

    def has_permission(self, request: HttpRequest) -> bool:
        # Whoever may edit accounts can make themselves anyone, so no lesser right opens this.
        return request.user.is_active and request.user.is_superuser

    def password_change(self, request: HttpRequest, extra_context: Any = None) -> Any:
        # Django's own form would take any number of guesses at the present password.
        return redirect("account")


class _NewAccountForm(AdminUserCreationForm):
    def clean_username(self) -> str:
        name = self.cleaned_data["username"]
        if find_accounts([name]):
            raise ValidationError(_("An account already has this name."))
        try:
            return checked_name(name)
        except PolysemeError as error:
            raise ValidationError(str(error)) from error


class _UserAdmin(auth_admin.UserAdmin):
    """Renaming or deleting here would leave a name behind, where erasing could not find it."""

    add_form = _NewAccountForm

    def get_readonly_fields(self, request: HttpRequest, obj: User | None = None) -> list[str]:
        return ["username", "last_login", "date_joined"] if obj else []

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        # Campaigns are locked before the account, as when it is erased.
        if change and not obj.is_active:
            give_up_work(obj)
        super().save_model(request, obj, form, change)

    def has_delete_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        return False


site = _Site()
site.register(User, _UserAdmin)
site.register(Group, auth_admin.GroupAdmin)
