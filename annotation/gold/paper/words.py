"""The words of the kit's tables and charts. A kit has both languages, whoever asks for it."""

_ENGLISH_AND_FRENCH = {
    "heading": ("Data and annotation", "Données et annotation"),
    "lemma": ("Lemma", "Lemme"),
    "items": ("Items", "Items"),
    "senses": ("Senses", "Sens"),
    "commonest": ("MFS (%)", "SPF (%)"),
    "entropy": ("H", "H"),
    "cohen_kappa": ("κ", "κ"),
    "all": ("All", "Ensemble"),
    "lemmas_caption": (
        "The gold by lemma: items, attested senses, share of the most frequent sense (MFS), "
        "entropy of the senses in bits (H), and Cohen’s κ before adjudication, with a dash where "
        "it is undefined. In the last row, senses and H are means over lemmas.",
        "La référence par lemme\u00a0: items, sens attestés, part du sens le plus fréquent (SPF), "
        "entropie des sens en bits (H) et κ de Cohen avant arbitrage, avec un tiret s’il n’est "
        "pas défini. Dans la dernière ligne, sens et H sont des moyennes sur les lemmes.",
    ),
    "continued": ("The gold by lemma, continued.", "La référence par lemme, suite."),
    "cut": (
        "The {count} commonest lemmas are listed; the last row covers all.",
        "Les {count} lemmes les plus fréquents sont listés. La dernière ligne les couvre tous.",
    ),
    "top": ("the {count} commonest lemmas", "les {count} lemmes les plus fréquents"),
    "anchoring_caption": (
        "Items shown with a suggestion, and control items shown without, where the model had an "
        "answer. In brackets, 95% intervals.",
        "Items présentés avec une suggestion et items témoins présentés sans, lorsque le modèle "
        "avait une réponse. Entre crochets, les intervalles à 95\u00a0%.",
    ),
    "suggested": ("With suggestions", "Avec suggestions"),
    "control": ("Control group", "Groupe témoin"),
    "difference": ("Difference", "Différence"),
    "in_control": ("in the control group", "dans le groupe témoin"),
    "followed": ("Chose the model’s answer", "Réponse du modèle choisie"),
    "observed": ("Observed agreement", "Accord observé"),
    "seconds": ("Median seconds an item", "Secondes par item (médiane)"),
    "senses_chart": ("Share of each lemma’s senses", "Part des sens de chaque lemme"),
    "agreement_chart": (
        "Cohen’s κ by lemma, with 95% intervals",
        "κ de Cohen par lemme, avec intervalles à 95\u00a0%",
    ),
    "anchoring_chart": ("With suggestions, and without", "Avec et sans suggestions"),
    "rank_1": ("The most frequent sense", "Le sens le plus fréquent"),
    "rank_2": ("The second", "Le deuxième"),
    "rank_3": ("The third", "Le troisième"),
    "rest": ("The others", "Les autres"),
}
WORDS = {
    language: {name: texts[place] for name, texts in _ENGLISH_AND_FRENCH.items()}
    for place, language in enumerate(("en", "fr"))
}
