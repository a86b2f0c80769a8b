"""Named collections that are written in batches, yet appear whole or not at all."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, ClassVar, Self, TypeVar

from django.db import IntegrityError, models, transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from core import limits
from core.errors import PolysemeError
from core.text import composed


class _ReadyManager(models.Manager):
    def get_queryset(self) -> Any:
        return super().get_queryset().filter(ready=True)


class Staged(models.Model):
    """A collection that `objects` hides until all its rows are written."""

    name = models.CharField(max_length=limits.NAME_CHARACTERS)
    ready = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    objects: ClassVar[models.Manager[Self]] = _ReadyManager()

    class Meta:
        abstract = True
        ordering = ["name"]
        constraints = [
            models.UniqueConstraint(
                fields=["name"], condition=models.Q(ready=True), name="one_%(class)s_a_name"
            )
        ]

    def __str__(self) -> str:
        return self.name

    @classmethod
    def named(cls, name: str) -> Self:
        """Find one by the name that a user typed."""
        found = cls.objects.filter(name=_tidy(name)).first()
        if found is None:
            known = ", ".join(cls.objects.values_list("name", flat=True)[:20]) or _("none")
            raise PolysemeError(
                _("No %(kind)s is named “%(name)s”. Known names: %(known)s.")
                % {"kind": cls._meta.verbose_name, "name": name, "known": known}
            )
        return found

    @classmethod
    def check_new_name(cls, name: str) -> str:
        """Return the name as it will be stored, or say why it cannot be used."""
        name = _tidy(name)
        usable = name.strip(".") and name.isprintable() and not {"/", "\\"} & set(name)
        if not usable or len(name) > limits.NAME_CHARACTERS:
            raise PolysemeError(
                _("A name has 1 to %(most)d characters, and no slash.")
                % {"most": limits.NAME_CHARACTERS}
            )
        if cls.objects.filter(name=name).exists():
            raise _name_taken(name)
        return name

    def discard(self) -> None:
        """Delete the collection with its rows."""
        self.delete()


S = TypeVar("S", bound=Staged)


@contextmanager
def staging(collection: S) -> Iterator[S]:
    """Save the collection hidden; reveal it if the block succeeds, and discard it if not."""
    collection.name = collection.check_new_name(collection.name)
    # What a killed process left of an earlier try.
    for leftover in type(collection)._base_manager.filter(name=collection.name, ready=False):
        leftover.discard()
    collection.save()
    try:
        yield collection
        _reveal(collection)
    except BaseException:
        collection.discard()
        raise


def _reveal(collection: Staged) -> None:
    collection.ready = True
    try:
        with transaction.atomic():
            collection.save()
    except IntegrityError as error:
        raise _name_taken(collection.name) from error


def _tidy(name: str) -> str:
    return composed(" ".join(name.split()))


def _name_taken(name: str) -> PolysemeError:
    return PolysemeError(_("The name “%(name)s” is taken. Choose another.") % {"name": name})
