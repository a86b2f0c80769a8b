"""Accounts, their names and their API tokens."""

import hashlib
import re
import secrets
import unicodedata
from collections.abc import Collection, Iterable

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from annotation.models import ApiToken, FormerName, Identity
from core.errors import ConflictError, PolysemeError
from core.prepared import Prepared
from core.staging import require_still_named

_LOOK_ALIKE_ALPHABETS = {"LATIN", "GREEK", "CYRILLIC"}


def name_key(username: str) -> str:
    """Return what is equal for spellings of a name that differ by case or Unicode form."""
    return User.normalize_username(User.normalize_username(username.strip()).casefold())


def find_accounts(usernames: Iterable[str]) -> dict[str, User]:
    """Return the accounts of those names that have or had one, however they are spelt."""
    exact = {name: User.normalize_username(name.strip()) for name in usernames}
    # SQLite knows the case of ASCII letters only, so names are compared here.
    stored = dict(FormerName.objects.values_list("name", "user"))
    stored |= dict(User.objects.order_by("-pk").values_list("username", "pk"))
    folded = {name_key(name): pk for name, pk in stored.items()}
    ids = {name: stored.get(exact[name]) or folded.get(name_key(name)) for name in exact}
    users = User.objects.in_bulk(filter(None, ids.values()))
    return {name: users[pk] for name, pk in ids.items() if pk in users}


def account_named(username: str) -> User:
    if user := find_accounts([username]).get(username):
        return user
    raise PolysemeError(_("No account is named “%s”.") % username)


def find_or_create_account(username: str) -> tuple[User, bool]:
    """Return the account and whether it is new. A new one has no password."""
    if existing := find_accounts([username]).get(username):
        return existing, False
    return create_account(username), True


def create_account(username: str) -> User:
    """Make an account with no password, for a name that `find_accounts` did not find."""
    return User.objects.create_user(checked_name(username))


@transaction.atomic
def rename_account(user: User, username: str, *, forget: Collection[str] = ()) -> str:
    """Return the name as it is stored. Former names go on working, except those in `forget`."""
    before, user = user.username, User.objects.select_for_update(no_key=True).get(pk=user.pk)
    require_active(user)
    require_still_named(before, user.username)
    username = checked_name(username)
    if find_accounts([username]).get(username, user) != user:
        raise PolysemeError(_("Another account has the name “%s”, or had it.") % username)
    FormerName.objects.update_or_create(name=user.username, defaults={"user": user})
    user.former_names.filter(name__in=[username, *forget]).delete()
    user.username = username
    user.save(update_fields=["username"])
    return username


def checked_name(username: str) -> str:
    """Return the name as a new account would store it."""
    username = User.normalize_username(username.strip())
    try:
        User._meta.get_field("username").clean(username, None)
    except ValidationError as error:
        raise PolysemeError(
            _("“%s” cannot be a user name: use up to 150 letters, digits and @ . + - _") % username
        ) from error
    if any(map(_is_deceptive, re.findall(r"[^\W\d_]+", username))):
        raise PolysemeError(
            _("“%s” cannot be a user name: it mixes alphabets or has an invisible letter.")
            % username
        )
    return username


def active_account(user_id: int) -> User | None:
    return next(iter(_active_accounts(user_id)), None)


def require_active(user: User) -> None:
    if not user.is_active:
        raise ConflictError(_("The account “%s” is switched off or erased.") % user.username)


def can_log_in(user: User) -> bool:
    """Whether the account has a password or an identity, and so an owner."""
    return user.has_usable_password() or Identity.objects.filter(user=user).exists()


def issue_token(user: User, name: str = "") -> str:
    token = secrets.token_hex(20)
    ApiToken.objects.create(user=user, name=name, digest=secret_digest(token))
    return token


def token_owner(token: str) -> User | None:
    return next(iter(_token_owners(secret_digest(token))), None)


def secret_digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


def _is_deceptive(word: str) -> bool:
    letters = [unicodedata.name(letter, "?").split() for letter in word]
    alphabets = {letter[0] for letter in letters} & _LOOK_ALIKE_ALPHABETS
    return len(alphabets) > 1 or any("FILLER" in letter for letter in letters)


@Prepared
def _active_accounts(user_id: int) -> QuerySet[User]:
    return User.objects.filter(is_active=True, pk=user_id)


@Prepared
def _token_owners(digest: str) -> QuerySet[User]:
    return User.objects.filter(is_active=True, api_tokens__digest=digest)
