"""Only `annotation.rules` changes the state of items and slots, or locks a campaign's rows."""

import ast
import re

import pytest

from tests.data import ROOT

OWNED = {
    *("decision", "needs_review", "lone"),
    *("annotator", "label", "blind_label", "returned_label", "unblinded", "pinned"),
}
# Other tables have a status too, and forms a label.
OTHERS = re.compile(r"Job|job|Campaign\.objects|^campaign$|^self|field|form|response")
ELSEWHERE = re.compile(r"User|administrators|Job|Sent")
SLOTS = re.compile(r"Assignment|assignments")
RAW = re.compile(r"(?i)(update|insert into|delete from)\W+annotation_(item|assignment)\b")
SOURCES = [
    path
    for package in ("annotation", "frontend", "polyseme")
    for path in ROOT.glob(f"{package}/**/*.py")
    if not {"rules", "migrations"} & set(path.relative_to(ROOT).parts)
]


def owned(name, on):
    name = (name or "").removesuffix("_id")
    return name in OWNED - {"label"} or (name in ("label", "status") and not OTHERS.search(on))


def writes(call):
    function, text = ast.unparse(call.func), ast.unparse(call)
    receiver, _dot, method = function.rpartition(".")
    names = [keyword.arg for keyword in call.keywords]
    if method == "update":
        whose = text if "Job." in text else receiver or text
        unknown = None in names and re.search(r"Item|items|Assignment|assignments|slots", whose)
        return unknown or any(owned(name, whose) for name in names)
    if method in ("save", "bulk_update"):
        return any(owned(name, receiver) for name in re.findall(r"'(\w+)'", text))
    if method in (
        "create",
        "get_or_create",
        "update_or_create",
        "bulk_create",
        "delete",
        "insert_rows",
        "create_rows",
    ):
        return SLOTS.search(receiver or ast.unparse(call.args[0]))
    if method == "Item":
        return any(owned(name, "") for name in names)
    return method == "Assignment" or (
        method == "select_for_update" and not ELSEWHERE.search(receiver)
    )


def trespasses(source):
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Call):
            found = writes(node)
        elif isinstance(node, ast.Attribute):
            found = isinstance(node.ctx, ast.Store) and owned(node.attr, ast.unparse(node.value))
        else:
            found = isinstance(node, ast.Constant) and RAW.search(str(node.value))
        if found:
            yield node.lineno


def test_no_other_module_writes_those_fields():
    found = [f"{p}:{line}" for p in SOURCES for line in trespasses(p.read_text("utf-8"))]
    assert found == [], "Call a transition of annotation.rules instead."


@pytest.mark.parametrize(
    "line",
    [
        "items.filter(pk=1).update(status=Item.Status.DISPUTED)",
        "campaign.items.update(status='dropped')",
        "Item.objects.update(**changes)",
        "update(Assignment, ids, annotator_id=None)",
        "item.status, item.rank = 'open', 1",
        "slot.label = None",
        "row.save(update_fields=['needs_review'])",
        "Assignment.objects.bulk_create(slots)",
        "item.assignments.all().delete()",
        "insert_rows(Assignment, columns, rows)",
        "Item(status='decided')",
        "Membership.objects.select_for_update().get(pk=1)",
        "cursor.execute('UPDATE annotation_item SET lone = 1')",
    ],
)
def test_each_way_of_writing_them_is_seen(line):
    assert list(trespasses(line)) == [1]
