"""The answers that are not senses."""

OTHER_POS = "OTHER_POS"
MISSING_SENSE = "MISSING_SENSE"
SPECIAL_ANSWERS = (OTHER_POS, MISSING_SENSE)

# What is said of an automatic tag, in an audit.
CORRECT = "CORRECT"
INCORRECT = "INCORRECT"
JUDGEMENTS = (CORRECT, INCORRECT)
