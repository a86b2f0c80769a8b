"""What may happen to an item round an import, told in a few words."""

from collections import Counter

from django.contrib.auth.models import User

from annotation.adjudication.decisions import Verdict, decide
from annotation.campaigns.dropping import set_draw_dropped
from annotation.campaigns.rules import change_rules
from annotation.importing.undoing import imports_of, undo_import
from annotation.revisions import drafting
from annotation.revisions.applying import apply_revision
from tests.builders import claim, command, key, label, member


def table(item, answers):
    rows = [
        f"{item.key},aboutir,{name},{key('aboutir', sense)}\n" for name, sense in answers.items()
    ]
    return "occurrence,lemma,annotator,label\n" + "".join(rows)


class Story:
    """Acts on one item, written as `verb word …`. `wrong` is the import that is undone."""

    def __init__(self, campaign, folder):
        self.campaign, self.path, self.slots = campaign, folder / "labels.csv", {}
        self.item = campaign.items.order_by("rank").first()

    def play(self, acts):
        for act in acts:
            verb, *words = act.split()
            getattr(self, verb)(*words)
        self.item.refresh_from_db()
        columns = "annotator__username", "label__answer", "blind_label__answer"
        gold = self.item.decision and (self.item.decision.kind, self.item.decision.answers)
        slots = Counter(self.item.assignments.values_list(*columns))
        return slots, self.item.status, gold, self.item.needs_review, self.item.lone

    def _boss(self):
        return member(self.campaign, User.objects.get(username="boss"))

    def table(self, *pairs):
        self.path.write_text(table(self.item, dict(pair.split("=") for pair in pairs)))
        command("import_labels", self.campaign.name, self.path)

    def wrong(self, *pairs):
        self.table(*pairs)
        self.mistake = imports_of(self.campaign).first().pk

    def undo(self):
        undo_import(self._boss(), self.mistake)

    def hold(self, name):
        self.slots[name] = claim(self.campaign, User.objects.get(username=name))[0]

    def say(self, name, sense):
        if name not in self.slots:
            self.hold(name)
        label(User.objects.get(username=name), self.slots[name], int(sense))

    def decide(self, sense):
        verdict = Verdict((key("aboutir", sense),))
        decide(adjudicator=self._boss().user, item_id=self.item.pk, verdict=verdict)

    def merge(self):
        lemma = (boss := self._boss()).campaign.lemmas.first()
        apply_revision(boss, drafting.draft_merge(lemma, [key("aboutir", 1), key("aboutir", 2)]))

    def retire(self):
        lemma = (boss := self._boss()).campaign.lemmas.first()
        apply_revision(boss, drafting.draft_retirement(lemma, key("aboutir", 3)))

    def drop(self, dropped):
        set_draw_dropped(self._boss(), 1, dropped=dropped == "yes")

    def rules(self, overlap, mode):
        change_rules(self.campaign, {"overlap": int(overlap), "suggestions": mode}, actor=None)
