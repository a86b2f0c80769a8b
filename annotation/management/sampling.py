"""The sampling flags and report that `create_campaign` and `top_up` share."""

from argparse import ArgumentParser
from dataclasses import asdict, fields, replace
from typing import Any

from annotation.campaigns.sampling import PRESETS, Draw, Sampling
from annotation.management.base import Result, comma_separated
from annotation.management.importing import parts_of_speech
from corpora.strata import SHARES

_STRATA_TOLD = 20
_TOLD = {
    "not_in_corpora": "Not in the corpora",
    "not_in_inventory": "Not in the inventory",
    "similar_lemmas": "Might be one lemma, but spelt apart",
    "matched_spellings": "Taken for one lemma",
    "outside_sense_band": "Too few or too many senses",
    "outside_frequency_band": "Too rare or too frequent",
    "short": "Fewer occurrences than asked for",
}


def add_sampling_arguments(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("sampling")
    group.add_argument(
        "--corpus", action="append", required=True, help="may be repeated, in order of preference"
    )
    group.add_argument("--preset", choices=PRESETS, help="other flags override it")
    group.add_argument("--lemmas", type=comma_separated, metavar="a,b")
    group.add_argument("--pos", type=parts_of_speech, metavar="VERB,NOUN")
    for flag in ("per-lemma", "min-frequency", "max-frequency", "min-senses", "max-senses", "seed"):
        group.add_argument(f"--{flag}", type=int, metavar="N")
    group.add_argument(
        "--drop-repeats", action="store_true", default=None, help="take a sentence once a lemma"
    )
    group.add_argument(
        "--drop-examples", action="store_true", default=None, help="take no inventory's example"
    )
    group.add_argument("--auxiliaries", action="store_true", default=None, help="count AUX as VERB")
    group.add_argument(
        "--strata", metavar="FIELD", help="share --per-lemma by genre, year, document…"
    )
    group.add_argument("--shares", choices=SHARES, help="of the strata (default: equal)")
    group.add_argument("--preview", action="store_true", help="show the draw and add no item")


def sampling_from(options: dict[str, Any]) -> Sampling:
    given = {f.name: options[f.name] for f in fields(Sampling) if options.get(f.name) is not None}
    return replace(PRESETS.get(options["preset"], Sampling()), **given)


def draw_result(draw: Draw, options: dict[str, Any]) -> Result:
    return {
        "items": draw.items,
        "lemmas": sum(bool(lemma.picks) for lemma in draw.lemmas),
        "preview": options["preview"],
        "not_in_corpora": draw.not_in_corpora,
        "not_in_inventory": draw.not_in_inventory,
        "similar_lemmas": draw.similar_lemmas,
        "matched_spellings": draw.matched_spellings,
        "outside_sense_band": draw.outside_sense_band,
        "outside_frequency_band": draw.outside_frequency_band,
        "short": [lemma.lemma for lemma in draw.lemmas if lemma.shortfall],
        "strata": [asdict(stratum) for stratum in draw.strata],
    }


def describe_draw(result: Result) -> str:
    verb = "Would draw" if result["preview"] else "Drew"
    lines = [f"{verb} {result['items']:,} items of {result['lemmas']:,} lemmas."]
    for stratum in result["strata"][:_STRATA_TOLD]:
        counts = "{items:,} of {occurrences:,}".format(**stratum)
        lines.append(f"  {stratum['value'] or '(not stated)'}: {counts}")
    if len(result["strata"]) > _STRATA_TOLD:
        lines.append(f"  and {len(result['strata']) - _STRATA_TOLD:,} more strata")
    for key, cause in _TOLD.items():
        if lemmas := result[key]:
            more = f" and {len(lemmas) - 8:,} more" if len(lemmas) > 8 else ""
            lines.append(f"{cause}: {', '.join(lemmas[:8])}{more}.")
    return "\n".join(lines)
