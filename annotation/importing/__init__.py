"""Bringing in work done elsewhere: gold datasets, tables of labels and WebAnno projects."""

from annotation.importing.assembly import check_names, staging_together
from annotation.importing.dataset import dataset_files, import_dataset
from annotation.importing.table import import_labels, labels_file, match_labels
from annotation.importing.webanno import check_project, import_webanno

__all__ = [
    "check_names",
    "check_project",
    "dataset_files",
    "import_dataset",
    "import_labels",
    "import_webanno",
    "labels_file",
    "match_labels",
    "staging_together",
]
