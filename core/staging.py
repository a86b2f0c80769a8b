"""Named collections that are written in batches, yet appear whole or not at all."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from typing import Any, ClassVar, Self, TypeVar

from django.db import IntegrityError, models, transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from core import limits
from core.database import OUTAGES
from core.errors import ConflictError, PolysemeError
from core.locks import lock_if_free
from core.lookups import NotFoundError
from core.text import composed


class NameInUseError(ConflictError):
    """Another process is writing or deleting a collection of this name."""


class _ReadyManager(models.Manager):
    def get_queryset(self) -> Any:
        return super().get_queryset().filter(ready=True)


class Staged(models.Model):
    """A collection that `objects` hides until all its rows are written.

    Whoever works on a hidden one has its name `reserved`. With the name free, it is a leftover.
    """

    name = models.CharField(max_length=limits.NAME_CHARACTERS)
    # They go on naming it, in addresses and commands, so no other may take them.
    former_names = models.JSONField(default=list)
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
    def called(cls, name: str) -> Self | None:
        """The one that has this name, or had it."""
        if found := cls.objects.filter(name=name).first():
            return found
        renamed = cls.objects.exclude(former_names=[]).values_list("pk", "former_names")
        return cls.objects.filter(pk__in=[pk for pk, names in renamed if name in names]).first()

    @classmethod
    def at_address(cls, name: str) -> Self:
        """Find one by the name in a request's address."""
        if found := cls.called(name):
            return found
        raise NotFoundError

    @classmethod
    def named(cls, name: str) -> Self:
        """Find one by the name that a user typed."""
        found = cls.called(_tidy(name))
        if found is None:
            known = ", ".join(cls.objects.values_list("name", flat=True)[:20]) or _("none")
            raise PolysemeError(
                _("No %(kind)s is named “%(name)s”. Known names: %(known)s.")
                % {"kind": cls._meta.verbose_name, "name": name, "known": known}
            )
        return found

    @classmethod
    def check_new_name(cls, name: str, *, of: Self | None = None) -> str:
        """Return the name as it will be stored, or say why it cannot be used. `of` may have it."""
        name = checked_name(name)
        if (owner := cls.called(name)) in (None, of):
            return name
        if owner and owner.name != name:
            message = _("“%s” is another's former name. Free it where that one was renamed.")
            raise PolysemeError(message % name)
        raise _name_taken(name)

    @classmethod
    @contextmanager
    def reserved(cls, name: str) -> Iterator[None]:
        with lock_if_free(f"{cls._meta.label} {name}") as taken:
            if not taken:
                message = _("“%(name)s” is being imported or deleted right now. Wait for the end.")
                raise NameInUseError(message % {"name": name})
            yield

    @classmethod
    def leftovers(cls) -> list[Self]:
        """The hidden ones that nobody works on: their process was killed, or had no room."""
        found: list[Self] = []
        for hidden in cls._base_manager.filter(ready=False):
            with suppress(NameInUseError), cls.reserved(hidden.name):
                found += cls._base_manager.filter(pk=hidden.pk, ready=False)
        return found

    @classmethod
    def clear_leftovers(cls, name: str) -> int:
        """Discard those of this name, and count them."""
        name, found = _tidy(name), []
        with suppress(NameInUseError), cls.reserved(name):
            found = list(cls._base_manager.filter(name=name, ready=False))
            for leftover in found:
                leftover.discard()
        return len(found)

    def rename(self, name: str, *, forget: Collection[str] = ()) -> None:
        """Take a new name, and give up the former ones in `forget`. Call it with the row locked."""
        with self.reserved(_tidy(name)):
            name = self.check_new_name(name, of=self)
            known = [*self.former_names, self.name]
            self.former_names = [each for each in known if each not in (name, *forget)]
            self.name = name
            try:
                with transaction.atomic():
                    self.save(update_fields=["name", "former_names"])
            except IntegrityError as error:
                raise _name_taken(name) from error

    def count_rows(self) -> None:
        """Note its size on it, unsaved, so that no list has to count."""

    def discard(self) -> None:
        """Delete the collection with its rows."""
        self.delete()


S = TypeVar("S", bound=Staged)


@contextmanager
def staging(collection: S) -> Iterator[S]:
    """Save the collection hidden; reveal it if the block succeeds, and discard it if not."""
    collection.name = collection.check_new_name(collection.name)
    with collection.reserved(collection.name):
        collection.clear_leftovers(collection.name)
        collection.save()
        try:
            yield collection
            _reveal(collection)
        except BaseException:
            # What cannot be discarded now is swept later, and the first error is the one to tell.
            with suppress(*OUTAGES):
                collection.discard()
            raise


def _reveal(collection: Staged) -> None:
    collection.count_rows()
    collection.ready = True
    try:
        with transaction.atomic():
            # Were its row gone, a plain save would publish an empty one in its place.
            collection.save(force_update=True)
    except IntegrityError as error:
        raise _name_taken(collection.name) from error


def checked_name(name: str) -> str:
    """Return the name as it will be stored, if it can stand in an address."""
    name = _tidy(name)
    usable = name.strip(".") and name.isprintable() and not {"/", "\\"} & set(name)
    if not usable or len(name) > limits.NAME_CHARACTERS:
        message = _("A name has 1 to %(most)d characters, and no slash.")
        raise PolysemeError(message % {"most": limits.NAME_CHARACTERS})
    return name


def _tidy(name: str) -> str:
    return composed(" ".join(name.split()))


def require_still_named(seen: str, name: str) -> None:
    """Of two people who rename the same thing at once, the second is told of the first."""
    if name != seen:
        raise ConflictError(_("Someone has just renamed it “%s”.") % name)


def _name_taken(name: str) -> PolysemeError:
    return PolysemeError(_("The name “%(name)s” is taken. Choose another.") % {"name": name})
