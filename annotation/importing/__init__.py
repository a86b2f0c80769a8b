"""Bringing in work done elsewhere: gold datasets, tables of labels and WebAnno projects."""

from annotation.importing.assembly import check_names, staging_together
from annotation.importing.dataset import dataset_files, import_dataset
from annotation.importing.slots import user_names
from annotation.importing.table import import_labels, match_labels
from annotation.importing.webanno import import_webanno

__all__ = [
    "check_names",
    "dataset_files",
    "import_dataset",
    "import_labels",
    "import_webanno",
    "match_labels",
    "staging_together",
    "user_names",
]
