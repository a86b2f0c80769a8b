"""A small campaign, and every write that its people can make.

An operation looks at the state, as a page does, and returns the write to send: at once, later,
twice, or from a thread.
"""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from functools import partial
from itertools import count

from django.contrib.auth.models import User
from django.utils import timezone

from annotation.adjudication.decisions import Verdict, decide
from annotation.answers import MISSING_SENSE
from annotation.campaigns import dropping, lifecycle
from annotation.campaigns.members import finish_units, give_up_work, set_roles
from annotation.campaigns.renaming import rename
from annotation.campaigns.rules import change_rules
from annotation.campaigns.sampling import Sampling
from annotation.gold import redeciding
from annotation.importing import import_labels
from annotation.importing.undoing import imports_of, undo_import
from annotation.labelling import flags, passages, skips, team
from annotation.labelling.claims import claim_assignments
from annotation.labelling.expressions import Surroundings
from annotation.labelling.labels import Answer, record_label, retract_label
from annotation.models import Campaign, Claim, Item, Role
from annotation.revisions import drafting, moving, undoing
from annotation.revisions.applying import apply_revision
from annotation.rules.policies import member_of
from annotation.rules.versions import item_version
from annotation.systems import storing
from core.errors import PolysemeError
from core.lookups import NotFoundError
from corpora.formats.predictions import PredictionRecord
from senses.models import Sense
from tests.annotation.revisions.acts import newer_dump
from tests.builders import make_corpus, make_inventory, make_text

REFUSALS = PolysemeError, NotFoundError
MAIN_OPERATIONS = (
    *("claim", "label", "revise", "skip", "flag", "expire", "finish"),
    *("decide", "send_back", "undo", "merge", "split", "move", "import_", "top_up", "close"),
)
OPERATIONS = (
    *MAIN_OPERATIONS,
    *("undo_revision", "take_back", "resolve_flag", "move_work", "change_role"),
    *("undo_import", "drop_lemma", "drop_draw", "bring_back_item", "change_rules", "switch_off"),
    *("retract", "unflag", "archive", "rename"),
    *("predict", "delete_system", "redecide"),
)
ANNOTATORS = "ann", "bea", "cleo"
_ROLES = {
    **{name: [Role.ANNOTATOR] for name in ANNOTATORS},
    "cleo": [Role.ANNOTATOR, Role.MANAGER],
    "judge": [Role.ADJUDICATOR],
    "boss": [Role.MANAGER],
}
_numbers = count(1)


@dataclass
class Write:
    """`saw` reads the state that the write names. A `numbered` one may come again at any time.

    One that is `aloof` may change no gold, no figure of agreement and no export.
    """

    send: Callable
    saw: Callable = lambda: None
    numbered: bool = False
    aloof: bool = False

    def __post_init__(self):
        self.seen = self.saw()


class World:
    """`pick` chooses one of a list, for whatever an operation leaves open."""

    def __init__(self, folder, pick, *, per_lemma=2, lemmas=("juger", "aboutir"), **rules):
        self.folder, self.pick, name = folder, pick, f"world {next(_numbers)}"
        inventory, self._corpora, sampling = self._material(name, per_lemma, lemmas)
        self._row = Campaign(name=name, inventory=inventory, **rules)
        lifecycle.create_campaign(self._row, self._corpora[:1], sampling, manager=None)
        self.users = {name: User.objects.get_or_create(username=name)[0] for name in _ROLES}
        for name, roles in _ROLES.items():
            places = {f"is_{role.value}": True for role in roles}
            self._row.members.create(user=self.users[name], **places)

    def _material(self, name, per_lemma, lemmas):
        texts = [(lemma, f"La phrase {n} fait [{lemma}].") for lemma in lemmas for n in range(6)]
        inventory = make_inventory({"aboutir": 3, "juger": 4}, name)
        return inventory, [make_corpus(texts, name)], Sampling(per_lemma=per_lemma)

    @property
    def campaign(self):
        return Campaign.objects.get(pk=self._row.pk)

    def items(self):
        return list(Item.objects.filter(campaign=self._row).order_by("pk"))

    def member(self, name, role=None):
        return member_of(self.users[name], self._row.name, role)

    def prepare(self, operation, item, annotator):
        """The write, or None where a page would offer none."""
        try:
            return getattr(self, operation)(Item.objects.get(pk=item.pk), annotator)
        except REFUSALS:
            return None

    def claim(self, item, name):
        member, wanted = self.member(name, Role.ANNOTATOR), self.pick([1, 9])
        return Write(lambda: claim_assignments(member, wanted))

    def label(self, item, name, key=None):
        if not self._slot(item, name):
            claim_assignments(self.member(name, Role.ANNOTATOR), 9)
        return self.revise(item, name, key)

    def revise(self, item, name, key=None):
        version = item.campaign.senses_version
        answer = Answer(key or self._answer(item), next(_numbers), senses_version=version)
        return self._on_slot(record_label, item, name, numbered=True, answer=answer)

    def skip(self, item, name):
        return self._on_slot(skips.skip_item, item, name)

    def flag(self, item, name):
        return self._on_slot(flags.flag_item, item, name, reason="span", sequence=next(_numbers))

    def retract(self, item, name):
        return self._on_slot(retract_label, item, name, numbered=True, sequence=next(_numbers))

    def unflag(self, item, name):
        said = {"reason": "span", "sequence": next(_numbers), "withdrawn": True}
        return self._on_slot(flags.flag_item, item, name, numbered=True, **said)

    def take_back(self, item, name):
        member = self.member(name, Role.ANNOTATOR)
        return Write(lambda: skips.take_back_skipped(member))

    def expire(self, item, name):
        idle = self._row.members.filter(user=self.users[name])
        colleague = self.member(self._colleague(name), Role.ANNOTATOR)

        def send():
            idle.update(active_at=timezone.now() - timedelta(days=1))
            claim_assignments(colleague, 0)

        return Write(send)

    def finish(self, item, name):
        member = self.member(name, Role.ANNOTATOR)
        return Write(lambda: finish_units(member, [item.unit]))

    def decide(self, item, name):
        return self._rule(item, **self.pick([{"answers": (self._answer(item),)}] * 3 + [_EXCLUDE]))

    def redecide(self, item, name):
        """This item and the last gold one, from the concordance."""
        gold = self._row.items.filter(status="decided").order_by("-pk")[:1]
        versions = {each.pk: item_version(each) for each in (item, *gold)}
        member, verdict = self.member("boss"), Verdict(**_EXCLUDE)

        def on_screen():
            return [item_version(each) for each in self.items() if each.pk in versions]

        return Write(lambda: redeciding.redecide(member, versions, verdict), on_screen, True)

    def send_back(self, item, name):
        return self._rule(item, action="send_back")

    def undo(self, item, name):
        last = item.rulings.order_by("pk").last()
        return last and self._rule(item, last.adjudicator, action="undo")

    def merge(self, item, name):
        keys = [sense.key for sense in item.lemma.senses()][:2]
        return self._revise(drafting.draft_merge(item.lemma, keys))

    def split(self, item, name):
        parts = [(f"Glose {next(_numbers)}.", ()) for _part in range(2)]
        return self._revise(drafting.draft_split(item.lemma, self._key(item), parts))

    def move(self, item, name):
        """To a dump that lists the senses backwards, so that each key changes its meaning."""
        juger, aboutir = (self._senses(lemma) for lemma in ("juger", "aboutir"))
        gone = juger[: self.pick([0, 1])]
        glosses = [[sense.gloss for sense in reversed(s)] for s in (juger[len(gone) :], aboutir)]
        dump = newer_dump(glosses[0], f"dump {next(_numbers)}", glosses[1], self._expressions())
        choices = {sense.key: moving.DROP for sense in gone}
        return self._revise(moving.draft_move(self.campaign, dump, choices))

    def undo_revision(self, item, name):
        numbers = sorted(undoing.undoable(campaign := self.campaign))
        revision = numbers and campaign.revisions.get(number=self.pick(numbers))
        return self._revise(undoing.draft_undo(revision)) if revision else None

    def import_(self, item, name):
        campaign, path = self.campaign, self.folder / f"{next(_numbers)}.csv"
        rows = [
            f"{item.key},{item.lemma.lemma},{author},{self._key(item)}\n"
            for author in self.pick([[name], ["outsider"], [name, "outsider"]])
        ]
        path.write_text("occurrence,lemma,annotator,label\n" + "".join(rows))
        lemmas = campaign.lemmas.all()
        return Write(lambda: import_labels(campaign, path, lemmas, actor=None), self._version)

    def predict(self, item, name):
        """Add a system, add to it, or replace its answers."""
        campaign, records = self.campaign, [PredictionRecord(item.key, (self._key(item),))]
        how = {"actor": None, "add": self.pick([False, True])}
        system = self.pick(["tagger", "model"])
        return Write(
            lambda: storing.store_predictions(campaign, system, records, **how),
            self._version,
            aloof=True,
        )

    def delete_system(self, item, name):
        if not self._row.systems.exists():
            self.predict(item, name).send()
        system = self.pick(list(self._row.systems.all()))
        return Write(lambda: storing.delete_system(system, actor=None), aloof=True)

    def top_up(self, item, name):
        campaign, sampling = self.campaign, self._more(item)
        return Write(
            lambda: lifecycle.top_up(campaign, self._corpora, sampling, actor=None),
            lambda: (self._version(), len(self.campaign.draws)),
        )

    def close(self, item, name):
        campaign = self.campaign
        return Write(lambda: lifecycle.set_status(campaign, Campaign.Status.CLOSED, actor=None))

    def resolve_flag(self, item, name):
        manager, resolve = self.member("boss"), self.pick([flags.drop_item, flags.dismiss_flags])
        return Write(lambda: resolve(manager, item.pk))

    def move_work(self, item, name):
        people = [self.member(one) for one in ("boss", name, self._colleague(name))]
        if self.pick([True, False]):
            return Write(lambda: team.reassign_work(*people))
        return Write(lambda: team.release_work(*people[:2]))

    def change_role(self, item, name):
        member = self._row.members.get(user=self.users[name])
        roles = {*member.roles} ^ {Role.ANNOTATOR}
        return Write(lambda: set_roles(member, roles, actor=None))

    def undo_import(self, item, name):
        manager, ids = self._manager(), list(imports_of(self._row).values_list("pk", flat=True))
        return Write(partial(undo_import, manager, self.pick(ids))) if ids else None

    def drop_lemma(self, item, name):
        manager, dropped = self._manager(), self._drops(item.lemma.dropped)
        return Write(lambda: dropping.set_lemma_dropped(manager, item.lemma_id, dropped=dropped))

    def drop_draw(self, item, name):
        manager, dropped = self._manager(), self._drops(item.draw in item.campaign.dropped_draws)
        return Write(lambda: dropping.set_draw_dropped(manager, item.draw, dropped=dropped))

    def bring_back_item(self, item, name):
        return Write(partial(dropping.bring_back_item, self._manager(), item.pk))

    def change_rules(self, item, name):
        rules = {"overlap": self.pick([1, 2, 3]), "suggestions": self.pick(["shown", "after"])}
        return Write(partial(change_rules, self.campaign, rules, actor=None))

    def archive(self, item, name):
        archived = self._drops(bool(self.campaign.archived_from))
        return Write(partial(lifecycle.set_archived, self.campaign, archived=archived, actor=None))

    def rename(self, item, name):
        """Everyone goes on using the first name."""
        send = partial(rename, self.campaign, f"name {next(_numbers)}", actor=None)
        return Write(send, lambda: self.campaign.name)

    def switch_off(self, item, name):
        """And on again."""
        return Write(partial(give_up_work, self.users[name]))

    def _answer(self, item):
        return self._key(item)

    def _expressions(self):
        return {}

    def _more(self, item):
        return Sampling(per_lemma=item.lemma.items.count() + 1)

    def _manager(self):
        return self.member(self.pick(["boss", "boss", "cleo"]))

    def _drops(self, is_dropped):
        return not is_dropped and self.pick([True, False])

    def _colleague(self, name):
        return self.pick([other for other in ANNOTATORS if other != name])

    def _senses(self, lemma):
        return list(Sense.objects.offered(self.campaign.inventory_id).filter(entry__lemma=lemma))

    def _key(self, item):
        return self.pick([sense.key for sense in item.lemma.senses()][:3])

    def _version(self):
        return self.campaign.senses_version

    def _slot(self, item, name):
        claims = Claim.objects.filter(assignment__item=item, annotator=self.users[name])
        return claims.order_by("pk").values_list("assignment", flat=True).last()

    def _on_slot(self, service, item, name, numbered=False, **said):
        said |= {"annotator": self.users[name], "assignment_id": self._slot(item, name)}
        return said["assignment_id"] and Write(lambda: service(**said), numbered=numbered)

    def _rule(self, item, adjudicator=None, **said):
        def on_screen():
            now = Item.objects.get(pk=item.pk)
            labels = now.assignments.exclude(label=None).values_list("label", flat=True)
            return now.status, now.decision_id, now.needs_review, sorted(labels)

        adjudicator = adjudicator or self.users[self.pick(["judge", "boss"])]
        versions = {"senses_version": self._version(), "item_version": item_version(item)}
        verdict = Verdict(sequence=self.pick([None, next(_numbers)]), **versions, **said)
        write = {"adjudicator": adjudicator, "item_id": item.pk, "verdict": verdict}
        return Write(lambda: decide(**write), on_screen, numbered=True)

    def _revise(self, draft):
        manager = self._manager()
        return Write(lambda: apply_revision(manager, draft), self._version)


class TextWorld(World):
    """In reading order: two passages that share their lemmas, of which aboutir has one sense."""

    def _material(self, name, per_lemma, lemmas):
        def text(corpus, *documents):
            sentences = {
                f"text {n}": [f"La phrase {next(_numbers)} fait [{lemma}]." for lemma in document]
                for n, document in enumerate(documents)
            }
            return make_text(sentences, corpus)

        first = self.pick([lemmas, lemmas[::-1]])
        corpora = [text(name, (*first, "juger"), lemmas), text(f"more {name}", lemmas)]
        return make_inventory({"aboutir": 1, "juger": 4}, name), corpora, Sampling(order="text")

    def _more(self, item):
        return Sampling()

    def object_(self, item, name):
        send = partial(passages.object_to, annotator=self.users[name], item_id=item.pk)
        return Write(send)


class ExpressionWorld(World):
    """Either verb may be read with `fait`. The campaign has also drawn `fait juger` itself."""

    def _material(self, name, per_lemma, lemmas):
        texts = [(lemma, f"La phrase {n} fait [{lemma}].") for lemma in lemmas for n in range(6)]
        texts += [("fait juger", f"Le texte {n} [fait juger].") for n in range(3)]
        senses = {"aboutir": 3, "juger": 4, "fait aboutir": 3, "fait juger": 3}
        return make_inventory(senses, name), [make_corpus(texts, name)], Sampling(per_lemma=1)

    def _answer(self, item):
        offers = Surroundings(item).fitting()
        if not offers or self.pick([True, False, False]):
            return self._key(item)
        senses = self._senses(offers[0].lemma)[:2]
        return offers[0].with_key(self.pick([*(sense.key for sense in senses), MISSING_SENSE]))

    def _expressions(self):
        """Backwards too, and a sense of the one that is not drawn may go."""
        undrawn = self._senses("fait aboutir")
        undrawn = undrawn[self.pick([0, 1]) :] or undrawn
        lists = {"fait aboutir": undrawn, "fait juger": self._senses("fait juger")}
        return {lemma: [sense.gloss for sense in reversed(lists[lemma])] for lemma in lists}

    def _revised(self, item):
        return self.pick([item, *Item.objects.filter(campaign=self._row, lemma__name="fait juger")])

    def merge(self, item, name):
        return super().merge(self._revised(item), name)

    def split(self, item, name):
        return super().split(self._revised(item), name)


_EXCLUDE = {"action": "exclude"}
