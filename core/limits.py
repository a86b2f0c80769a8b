"""Limits on what users bring. docs/limits.md lists them; keep the two in step."""

MEGABYTE = 1024**2
GIGABYTE = 1024**3

UPLOAD_BYTES = 4 * GIGABYTE
UNPACKED_BYTES = 40 * GIGABYTE
LINE_BYTES = 16 * MEGABYTE
# A table is held in memory whole; for a workbook this bounds the unpacked size.
TABLE_BYTES = 256 * MEGABYTE
TABLE_LINES = 10_000_000
TABLE_TITLE_ROWS = 50
# The header is looked for in this many lines, empty ones included.
TABLE_TOP_LINES = 1_000
FAULTS_TOLD = 20
TABLE_COLUMNS = 256
# A WebAnno project: each annotated document, and each archive inside another, is held in memory.
ANNOTATED_FILE_BYTES = 256 * MEGABYTE
ARCHIVE_DEPTH = 3
ARCHIVE_FILES = 500_000
# Raw text: each document is held in memory. A zip or a Word file unpacks to so many times its
# size, and this much more.
DOCUMENT_BYTES = 256 * MEGABYTE
TEXTS_EXPANSION = 100
TEXTS_ALLOWANCE_BYTES = 16 * MEGABYTE
# All of a wordnet's files together, unpacked. What is kept of them is held in memory.
WORDNET_BYTES = 2 * GIGABYTE
SIDE_TABLES = 10
XML_DEPTH = 200
METADATA_FIELDS = 50
METADATA_CHARACTERS = 500
PIPELINE_BYTES = 2 * GIGABYTE
PIPELINE_LIST_BYTES = 16 * MEGABYTE
# The compression of backups gains 229 times at best, so a file past this is not one.
BACKUP_EXPANSION = 300
BACKUP_MANIFEST_BYTES = 64 * MEGABYTE
BACKUP_ROW_BYTES = 256 * MEGABYTE
PARAGRAPH_CHARACTERS = 100_000
SENTENCE_CHARACTERS = 20_000
# Identifiers and lemmas are indexed, and PostgreSQL bounds the size of an index entry.
KEY_CHARACTERS = 300
LEMMA_CHARACTERS = 200
NUMBER_CHARACTERS = 20
NAME_CHARACTERS = 100
COMMENT_CHARACTERS = 5_000
GUIDELINES_CHARACTERS = 100_000
# A longer lemma is a proverb, and is not looked for in sentences.
EXPRESSION_WORDS = 12
EXPRESSIONS_OFFERED = 9
SENSE_DEPTH = 10
# A tagset counts as one lemma, and may be as long as FrameNet's list of frames.
SENSES_A_LEMMA = 2_000
WIKI_PAGE_BYTES = 2 * MEGABYTE
WIKI_LINE_BRACKETS = 100
FETCHED_LEMMAS = 1_000
OVERLAP = 100
# A whole class may have labelled the same items. Their pairs stay under ANNOTATOR_PAIRS.
ANNOTATORS_AN_ITEM = 500
CLAIM_COUNT = 1_000
# A document is cut into equal passages of about this many targets, or sentences if they are more.
PASSAGE_TARGETS = 200
# An item with n labels holds n(n-1)/2 comparisons.
AGREEMENT_COMPARISONS = 50_000_000
ANNOTATOR_PAIRS = 200_000
# A matrix draws the busiest annotators or the commonest answers; the tables hold them all.
MATRIX_ANNOTATORS = 12
MATRIX_ANSWERS = 40
# Up to here, a CoNLL-U export and a release also hold the sentences that have no item.
WHOLE_CORPUS_SENTENCES = 100_000
# A revision of more items than this is left to a worker.
REVISED_AT_ONCE = 1_000
# An act on more items than this is rehearsed, so that labels do not wait for it.
ITEMS_UNREHEARSED = 200
# A page that reads more items, sentences or lemmas than this leaves that to a worker.
ITEMS_IN_A_REQUEST = 4_000
# The same for a search, which the database does alone.
SENTENCES_SEARCHED_IN_A_REQUEST = 50_000
SENSES_SEARCHED_IN_A_REQUEST = 250_000
ALIGNED_IN_A_REQUEST = 100
WORKED_OUT_MINUTES = 30
DISPUTE_COUNT = 200
SEARCH_WILDCARDS = 3
# A search of a corpus's text stops at this many lines.
SEARCH_LINES = 5_000
# The items of the gold's concordance that one form changes, and the bars of its chart.
REDECIDED_ITEMS = 200
SHARE_GROUPS = 30
# The commonest lemmas, in the LaTeX table and in the charts of a kit for a paper.
PAPER_TABLE_ROWS = 200
PAPER_CHART_ROWS = 30
PAGE_ROWS = 1_000
# An import's preview offers a choice of account for this many annotators.
MAPPED_NAMES = 100
TRAINING_ITEMS = 500
CHECKS_A_LEMMA = 100
# Moving to a newer dump takes a field for each sense whose gloss has changed.
FORM_FIELDS = 10_000
# A form that is sent again gets its first result, and waits for it if need be.
FORM_RESULT_MINUTES = 30
FORM_WAIT_SECONDS = 20
# A manager's test of an encoder takes this much of a campaign's gold.
EVALUATED_LEMMAS = 100
EVALUATED_ITEMS_A_LEMMA = 60
EVALUATION_SEEDS = 100
# An encoder learns from an even sample of a larger corpus: about 20 million words.
TRAINING_CHARACTERS = 100_000_000
FEWEST_TRAINING_WORDS = 50
TRAINING_EPOCHS = 1_000
ARGUMENTS_BATCH = 200
# The tests of argument vectors take a sample of a lemma that has more gold than this.
ARGUMENTS_A_LEMMA = 1_000
# The studies of attention: the sentences that heads read, and the gold that the classifier takes.
ATTENTION_SENTENCES = 1_000
ATTENTION_ITEMS = 2_500
# Wrong passwords within this many minutes; `accounts.throttling` says what each one counts.
LOGIN_MINUTES = 15
LOGINS_A_NAME_AND_SOURCE = 10
LOGINS_A_NAME = 100
LOGINS_AN_ADDRESS = 200
TOKENS_AN_ACCOUNT = 100
# The sense lab draws this many of a lemma's points, and seeks missing senses among them.
MAPPED_POINTS = 500
EXPLAINED_SUSPECTS = 30
# It compares the vectors of this many senses, and passes over a word that more of them share.
PAIRED_SENSES = 100
LAB_TEACHING_LEMMAS = 48
# A word whose senses are being found: its lines, its senses, the examples that each of those takes
# into an inventory, and the steps that can be undone.
SORTED_LINES = 500
SORTED_SENSES = 100
SORTED_EXAMPLES = 20
UNDONE_STEPS = 200
SYSTEMS_A_CAMPAIGN = 50
ANSWERS_AN_ITEM = 100
PREDICTIONS_A_REQUEST = 20_000
# Of one run of a language model: its requests at once, and its tokens or items.
PARALLEL_REQUESTS = 64
BUDGET = 10**12
