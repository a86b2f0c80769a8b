"""Audits: campaigns in which people judge automatic tags, and the precision that results."""

from annotation.audits.creating import Plan, create_audit, tag_files
from annotation.audits.report import audit_report
from annotation.audits.table import TABLE_SUFFIXES, write_judged_tags

__all__ = [
    "TABLE_SUFFIXES",
    "Plan",
    "audit_report",
    "create_audit",
    "tag_files",
    "write_judged_tags",
]
