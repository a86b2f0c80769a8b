"""The entry point. spaCy imports it for every pipeline, so it imports nothing more until used."""

from typing import Any

from spacy.language import Language


@Language.factory(
    "polyseme",
    default_config={"encoder": None, "pipeline": None},
    requires=["token.lemma", "token.pos"],
    assigns=["token._.sense", "token._.sense_probability", "token._.senses", "token._.sense_lemma"],
)
def make_component(
    nlp: Language, name: str, path: str, encoder: str | None, pipeline: str | None
) -> Any:
    from annotation.tagger.component import SenseComponent

    return SenseComponent(path, encoder, nlp.lang, pipeline)
