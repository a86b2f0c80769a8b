"""Two tiny wordnets, model-written: one in Princeton's files, and one in WN-LMF."""

_NOTICE = (
    "  1 Use it as you please, with this notice.  \n  2   \n"
    "  3 TinyNet 1.0 Copyright 2026 by Princeton lookalikes.  All rights reserved.  \n"
)
DATABASE = {
    "data.verb": _NOTICE
    + "00000010 38 v 02 run 0 Dash_off 1 001 @ 00000030 v 0000 01 + 02 00 | "
    + 'go fast on foot; "He dashed off"; "She ran home"- A. Writer  \n'
    + '00000020 41 v 01 run a 000 01 + 08 00 | be in charge of, as in "run a shop"  \n'
    + "00000030 38 v 02 move 0 go 2 001 ~ 00000010 v 0000 01 + 02 00 | change place  \n",
    "index.verb": _NOTICE
    + "dash_off v 1 1 @ 1 0 00000010  \ngo v 1 1 ~ 1 0 00000030  \n"
    + "move v 1 1 ~ 1 0 00000030  \nrun v 2 1 @ 2 2 00000020 00000010  \n",
    "verb.exc": "ran run\n",
    "data.adj": _NOTICE
    + "00000010 00 a 01 near(a) 1 001 & 00000020 s 0000 | not far  \n"
    + "00000020 00 s 01 handy(p) 0 001 & 00000010 a 0000 | within reach  \n",
    "index.adj": _NOTICE + "handy a 1 1 & 1 0 00000020  \nnear a 1 1 & 1 0 00000010  \n",
}


def write_database(folder, **changes):
    """A change of None leaves the file out; `data_verb` stands for `data.verb`."""
    folder.mkdir(parents=True)
    for name, text in (DATABASE | {k.replace("_", "."): v for k, v in changes.items()}).items():
        if text is not None:
            (folder / name).write_bytes(text.encode())
    return folder


def lexicon(name, language, body, licence="https://creativecommons.org/licenses/by/4.0/"):
    about = f'id="{name}" label="{name.title()}" version="2" language="{language}"'
    return (
        f'<?xml version="1.0"?>\n<LexicalResource>\n<Lexicon {about} license="{licence}">\n'
        f"{body}</Lexicon></LexicalResource>"
    )


def entry(written, pos, *senses):
    """Each sense is its id and its synset's."""
    inner = "".join(f'<Sense id="{sense}" synset="{synset}"/>' for sense, synset in senses)
    lemma = f'<Lemma writtenForm="{written}" partOfSpeech="{pos}"/>'
    return f'<LexicalEntry id="{written}-{pos}">{lemma}{inner}</LexicalEntry>\n'


ENGLISH = lexicon(
    "english",
    "en",
    entry("Earth", "n", ("e-earth__1.17.00..", "e-1"))
    + entry("earth", "n", ("e-earth__1.27.00..", "e-2"))
    + entry("planet", "n", ("e-planet__1.17.00..", "e-3"))
    + entry("matter", "n", ("e-matter__1.03.00..", "e-4"))
    + entry("o'er", "s", ("e-o-ap-er__5.00.00.used-sp-up.01", "e-5"))
    + '<Synset id="e-1" ili="i1"><Definition>our planet</Definition>'
    '<SynsetRelation relType="instance_hypernym" target="e-3"/></Synset>\n'
    '<Synset id="e-2" ili="i2"><Definition>soil<Pronunciation>sɔɪl</Pronunciation></Definition>'
    '<SynsetRelation relType="hypernym" target="e-4"/><Example>"wet earth"</Example></Synset>\n'
    '<Synset id="e-3" ili="i3"><Definition>a body in orbit</Definition></Synset>\n'
    '<Synset id="e-4" ili="i4"><Definition>stuff</Definition></Synset>\n'
    '<Synset id="e-5" ili=""><Definition>ended</Definition></Synset>\n',
)
FRENCH = lexicon(
    "french",
    "fr",
    entry("terre", "n", ("f-terre-1", "f-1"), ("f-terre-2", "f-2"))
    + entry("monde", "n", ("f-monde-1", "f-1"))
    + entry("planète", "n", ("f-planete-1", "f-3"))
    + entry("se lever", "v", ("f-lever-1", "f-6"))
    + "".join(f'<Synset id="f-{n}" ili="i{n}"/>\n' for n in (1, 2, 3, 6)),
    licence="CeCILL-C",
)
