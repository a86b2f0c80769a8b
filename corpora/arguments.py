"""A word's arguments, read off a dependency parse. No Django, and no spaCy.

Relations are those of Universal Dependencies, or those of spaCy's English pipelines.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from core.text import fold
from corpora.formats import Token
from corpora.formats.writing import first_part

Span = tuple[int, int]

SUBJECT, OBJECT, REFLEXIVE = "nsubj", "obj", "refl"

# A relation is looked up whole, then without its subtype. A passive is read as its active.
_FUNCTIONS = {
    relation: function
    for function, relations in {
        SUBJECT: "nsubj obl:agent obj:agent iobj:agent agent",
        "csubj": "csubj",
        OBJECT: "obj dobj nsubj:pass nsubjpass",
        "iobj": "iobj dative",
        "ccomp": "ccomp csubj:pass csubjpass",
        "xcomp": "xcomp attr acomp oprd",
        "expl": "expl",
        REFLEXIVE: "expl:pv expl:pass",
        "prt": "compound:prt prt",
        "obl": "obl nmod prep",
        # These belong to a causative auxiliary or to a copula, not to the word itself.
        "": "nsubj:caus nsubj:outer csubj:outer",
    }.items()
    for relation in relations.split()
}
_SUBJECTS = ("nsubj", "csubj", "expl:subj")
_MODIFIERS = ("obl:mod", "obl:tmod", "obl:lmod")
# Pipelines take the dash that opens a line for its subject.
_BULLETS = frozenset("-–—•*")
# Who does what an infinitive says: the one who promises, but the one who is told or allowed.
_PROMISING = frozenset({"promettre", "jurer", "garantir", "devoir", "promise"})
_DIRECTING = frozenset(
    {"permettre", "interdire", "demander", "ordonner", "imposer", "conseiller", "recommander"}
)
# French treebanks call these indirect objects, though they stand for no person.
_ADVERBIAL_PRONOUNS = frozenset({"en", "y", "dont", "où"})
_MOST_STEPS_TO_A_SUBJECT = 8


@dataclass(frozen=True, slots=True)
class Argument:
    """`function` is its slot, such as `obj` or `obl:à`, and `relation` what the parse calls it.

    `head` is the lemma that fills it, and `marker` its preposition or conjunction. `spans` cover
    the marker's words and the head. `category` is `noun`, `adjective`, `infinitive` or `clause`.
    """

    function: str
    relation: str
    head: str
    category: str
    marker: str
    spans: tuple[Span, ...]

    @property
    def is_modifier(self) -> bool:
        return self.relation in _MODIFIERS

    @property
    def is_surface_subject(self) -> bool:
        return self.relation.startswith(_SUBJECTS)


def is_parsed(tokens: Sequence[Token]) -> bool:
    """A flat tree of `dep` only stands in for a parse."""
    return any(token.relation not in ("", "root", "dep") for token in tokens)


def find_arguments(tokens: Sequence[Token], start: int, end: int) -> list[Argument]:
    """Return the arguments of the target at this span, in the order of the sentence."""
    target = governing_word(tokens, start, end)
    if target is None:
        return []
    return sorted(_Tree(tokens).arguments(target), key=lambda argument: argument.spans)


def governing_word(tokens: Sequence[Token], start: int, end: int) -> int | None:
    """Of an expression, or of a verb fused with its pronoun, the word that governs the rest."""
    inside = [n for n, token in enumerate(tokens) if token.start < end and token.end > start]
    return next((n for n in inside if tokens[n].head not in inside), None)


def surface_dependents(tokens: Sequence[Token], word: int) -> dict[str, list[int]]:
    """A word's own arguments by relation, as they are written: a passive stays a passive."""
    found = defaultdict(list)
    for index, token in enumerate(tokens):
        base = _base(token).removesuffix("pass").replace("agent", "obl")
        if token.head == word and (name := _FUNCTIONS.get(base) or _FUNCTIONS.get(token.relation)):
            found[name].append(index)
    return dict(found)


class _Tree:
    def __init__(self, tokens: Sequence[Token]) -> None:
        self._tokens = tokens
        self._children: dict[int | None, list[int]] = defaultdict(list)
        for index, token in enumerate(tokens):
            self._children[token.head].append(index)

    def arguments(self, word: int) -> list[Argument]:
        own = list(self._own(word))
        if any(argument.is_surface_subject for argument in own):
            return own
        subject = self._understood_subject(word)
        if subject is None:
            return own
        if subject.function in (SUBJECT, OBJECT):
            is_passive = self._is_passive(word)
            subject = replace(subject, function=OBJECT if is_passive else SUBJECT, relation=SUBJECT)
        return [*own, subject]

    def _own(self, word: int) -> Iterator[Argument]:
        for child in self._children[word]:
            token, function = self._tokens[child], self._function(word, child)
            if not function or token.form in _BULLETS:
                continue
            # In spaCy's English, a preposition governs its noun.
            governed = self._dependents(child, "pobj", "pcomp")
            head = governed[0] if governed else child
            markers = [child] if governed else self._markers(child, function)
            if markers or function != "obl" or _is_bare_oblique(token):
                yield self._argument(function, token.relation, head, markers)

    def _function(self, word: int, child: int) -> str | None:
        token = self._tokens[child]
        relations = {self._tokens[other].relation for other in self._children[word]}
        if token.relation == "csubj" and relations & {"expl", "expl:subj"}:
            return "ccomp"  # `il convient de partir`: the clause stands where a complement does.
        if token.relation == "nsubj:pass" and "expl:pass" in relations:
            return SUBJECT  # `cela se fait`: the pronoun already says how the verb is built.
        if token.relation == "expl:subj" and self._repeats_subject(word, child):
            return None
        return _FUNCTIONS.get(token.relation, _FUNCTIONS.get(_base(token)))

    def _repeats_subject(self, word: int, pronoun: int) -> bool:
        """`Luc agit-il` is not impersonal, unlike `existe-t-il un cas` and `que reste-t-il`."""
        subjects = self._dependents(word, "nsubj")
        if _has(self._tokens[pronoun], "Number=Plur") or _has(self._tokens[pronoun], "Gender=Fem"):
            return bool(subjects)
        first_verb = min([word, *self._dependents(word, "aux", "cop")])
        return any(
            subject < first_verb < pronoun and not _has(self._tokens[subject], "PronType=Int")
            for subject in subjects
        )

    def _markers(self, word: int, function: str) -> list[int]:
        is_clause = function in ("ccomp", "xcomp", "csubj")
        # In `que le délai est de dix ans`, the preposition is the clause's own.
        cases = [] if is_clause and self._dependents(word, "cop") else ["case"]
        first = self._dependents(word, *cases, *(["mark"] if is_clause else []))
        return sorted(n for marker in first for n in (marker, *self._dependents(marker, "fixed")))

    def _argument(self, function: str, relation: str, word: int, markers: list[int]) -> Argument:
        token = self._tokens[word]
        marker = " ".join(_marker_name(self._tokens[n]) for n in markers)
        if _has(token, "Reflex=Yes") and not marker and function in ("expl", "iobj", OBJECT):
            function = REFLEXIVE
        elif function in ("obl", "xcomp") and marker:
            function = f"{function}:{marker}"
        elif function == "obl" and (case := _feature(token, "Case")):
            function = f"obl:{case}"
        spans = {(self._tokens[n].start, self._tokens[n].end) for n in (*markers, word)}
        head, category = _head_name(self._antecedent(token)), self._category(word, function)
        return Argument(function, relation, head, category, marker, tuple(sorted(spans)))

    def _category(self, word: int, function: str) -> str:
        token = self._tokens[word]
        verbs = [self._tokens[n] for n in (word, *self._dependents(word, "aux", "cop"))]
        if any(_has(verb, "VerbForm=Inf") for verb in verbs) and not any(
            _has(verb, "VerbForm=Fin") for verb in verbs
        ):
            return "infinitive"
        if function in ("ccomp", "csubj"):
            return "clause"
        if token.pos == "VERB" and not _has(token, "VerbForm=Part"):
            return "clause" if token.features else "infinitive"
        return "adjective" if token.pos in ("ADJ", "VERB") else "noun"

    def _antecedent(self, token: Token) -> Token:
        if token.head is not None and _has(token, "PronType=Rel"):
            clause = self._tokens[token.head]
            if clause.relation.endswith("relcl") and clause.head is not None:
                return self._tokens[clause.head]
        return token

    def _understood_subject(self, word: int) -> Argument | None:
        """The subject that is written elsewhere: of a first conjunct, a controller or a noun."""
        for _step in range(_MOST_STEPS_TO_A_SUBJECT):
            token = self._tokens[word]
            if token.head is None:
                return None
            if token.relation in ("acl", "amod") and not _has(token, "VerbForm=Inf"):
                return self._argument(SUBJECT, SUBJECT, token.head, [])
            if _base(token) not in ("conj", "xcomp"):
                return None
            others = list(self._own(token.head))
            found = [other for other in others if other.is_surface_subject]
            if _base(token) == "xcomp":
                controllers = self._controllers(word, self._tokens[token.head].lemma, others)
                if controllers is not None:
                    return next((replace(one, function=SUBJECT) for one in controllers), None)
            if found:
                return found[0] if found[0].function != "expl" else None
            word = token.head
        return None

    def _controllers(self, word: int, verb: str, others: list[Argument]) -> list[Argument] | None:
        """The governing verb's complement that is the infinitive's subject, which may be unsaid.

        None where the two verbs share their subject.
        """
        if verb in _PROMISING:
            return None
        objects = [one for one in others if one.relation in ("obj", "dobj")]
        if objects := [one for one in objects if one.function == OBJECT]:
            return objects
        markers = [_marker_name(self._tokens[n]) for n in self._dependents(word, "mark")]
        if not markers or any(one.function == REFLEXIVE for one in others):
            return None
        datives = [
            replace(one, marker="", spans=one.spans[-1:])
            for one in others
            if (one.function == "iobj" and one.head not in _ADVERBIAL_PRONOUNS)
            or (one.function == "obl:à" and not one.is_modifier and markers == ["de"])
        ]
        return datives if datives or (verb in _DIRECTING and markers == ["de"]) else None

    def _is_passive(self, word: int) -> bool:
        token = self._tokens[word]
        helpers = {self._tokens[child].relation for child in self._children[word]}
        if _has(token, "Voice=Pass") or helpers & {"aux:pass", "auxpass"}:
            return True
        is_past_participle = _has(token, "VerbForm=Part") and _has(token, "Tense=Past")
        return is_past_participle and token.relation in ("acl", "amod")

    def _dependents(self, word: int, *relations: str) -> list[int]:
        return [child for child in self._children[word] if _base(self._tokens[child]) in relations]


def _base(token: Token) -> str:
    return token.relation.partition(":")[0]


def _has(token: Token, feature: str) -> bool:
    name, _equals, value = feature.partition("=")
    return value in _feature(token, name).split(",")


def _feature(token: Token, name: str) -> str:
    pairs = (pair.partition("=") for pair in token.features.split("|"))
    return next((value for key, _equals, value in pairs if key == name), "")


def _is_bare_oblique(token: Token) -> bool:
    """Without a preposition, only a case ending or the parse's own word makes an argument."""
    is_inflected = token.relation == "obl" and bool(_feature(token, "Case"))
    return token.relation == "obl:arg" or is_inflected


# Pipelines take function words for verbs ("entre", "cela"), so their forms are the safer name.
def _marker_name(token: Token) -> str:
    form = token.form.lower()
    is_altered = _has(token, "PronType=Art") or not form.isalpha() or fold(token.lemma) == form
    return first_part(token.lemma.lower() if is_altered and token.lemma != "_" else form)


def _head_name(token: Token) -> str:
    if token.pos == "PRON" and token.form not in _BULLETS:
        return token.form.lower().removeprefix("-")
    return token.form if token.lemma.strip() in ("", "_") else token.lemma
