"""FrSemCor's 24 simple supersenses as a table of senses. The glosses are model-written."""

import csv

GLOSSES = {
    "Act": "Action ou activité menée par un agent.",
    "Animal": "Animal ou autre être vivant non humain.",
    "Artifact": "Objet, outil ou bâtiment fabriqué par l’homme.",
    "Attribute": "Propriété ou qualité d’une personne ou d’une chose.",
    "Body": "Partie du corps ou organe.",
    "Cognition": "Idée, savoir, texte ou information.",
    "Communication": "Langue, signe ou moyen de communiquer.",
    "Event": "Événement qui survient sans agent.",
    "Feeling": "Sentiment, émotion ou sensation.",
    "Food": "Aliment ou boisson.",
    "Group": "Ensemble de personnes ou de choses.",
    "Institution": "Organisation, pays, ville ou entreprise.",
    "Object": "Objet ou lieu naturel.",
    "Part": "Partie d’un tout.",
    "Person": "Être humain, métier ou fonction.",
    "Phenomenon": "Phénomène naturel ou physique.",
    "Plant": "Plante ou végétal.",
    "Possession": "Argent, bien ou valeur financière.",
    "Quantity": "Quantité, nombre ou unité de mesure.",
    "Relation": "Lien ou rapport entre des choses.",
    "State": "État, situation ou maladie.",
    "Substance": "Matière, produit chimique ou médicament.",
    "Time": "Moment, date ou durée.",
    "Tops": "Chose ou entité très générale.",
}


def write_supersenses(path):
    with path.open("w", encoding="utf-8", newline="") as file:
        rows = [(key, "*", "NOUN", gloss) for key, gloss in GLOSSES.items()]
        csv.writer(file).writerows([("sense", "lemma", "pos", "gloss"), *rows])
    return path
