"""What stands for a person at the door. Of secrets, only digests are stored."""

from django.contrib.auth.models import User
from django.db import models
from django.utils import timezone

from core import limits


class ApiToken(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="api_tokens")
    # Blank for one that a command printed.
    name = models.CharField(max_length=limits.NAME_CHARACTERS, blank=True)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(default=timezone.now)


class Invitation(models.Model):
    """A link with which to choose a password, once. The one that was used stays, as a record."""

    user = models.ForeignKey(User, models.CASCADE, related_name="invitations")
    # None for a command run in a shell.
    issued_by = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    digest = models.CharField(max_length=64, unique=True)
    # Of the account's password field when the link was made: any change to it spends the link.
    password_digest = models.CharField(max_length=64)
    expires_at = models.DateTimeField()


class Identity(models.Model):
    """Who an OpenID Connect provider says that the account's owner is."""

    user = models.OneToOneField(User, models.CASCADE, related_name="identity")
    issuer = models.TextField()
    subject = models.TextField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["issuer", "subject"], name="one_account_an_identity")
        ]


class FormerName(models.Model):
    """A name that an account had, and that still leads to it: at login, in commands and files."""

    user = models.ForeignKey(User, models.CASCADE, related_name="former_names")
    name = models.CharField(max_length=150, unique=True)


class LoginAttempt(models.Model):
    """A recent try of a password that failed or is still being checked. Fields are keyed hashes."""

    name = models.CharField(max_length=32, db_index=True)
    source = models.CharField(max_length=32, db_index=True)
    # Whether the source is a browser in which this person has logged in, and not an address.
    known = models.BooleanField()
    created_at = models.DateTimeField(default=timezone.now, db_index=True)
