"""The workflow's tables. They hold rules as constraints; the services change them."""

from annotation.models.accounts import ApiToken, FormerName, Identity, Invitation, LoginAttempt
from annotation.models.arguments import ArgumentResult
from annotation.models.audits import Audit
from annotation.models.campaigns import Campaign, CampaignLemma, Event, Membership, Role, Unit
from annotation.models.corrections import DroppedItem, LabelImport
from annotation.models.flags import Flag
from annotation.models.forms import SentForm
from annotation.models.items import Assignment, Claim, Decision, Item, Label
from annotation.models.jobs import Job, Queue, Worker
from annotation.models.lab import LabResult
from annotation.models.releases import Release
from annotation.models.revisions import Revision, SenseGroup, WithdrawnDecision, WithdrawnLabel
from annotation.models.rulings import Exercise, Ruling
from annotation.models.sortings import Sorting, SortingStep
from annotation.models.suggestions import FoldClassifier, Preparation, Vector, VectorSet
from annotation.models.systems import Prediction, System
from annotation.models.uploads import Upload

__all__ = [
    "ApiToken",
    "ArgumentResult",
    "Assignment",
    "Audit",
    "Campaign",
    "CampaignLemma",
    "Claim",
    "Decision",
    "DroppedItem",
    "Event",
    "Exercise",
    "Flag",
    "FoldClassifier",
    "FormerName",
    "Identity",
    "Invitation",
    "Item",
    "Job",
    "LabResult",
    "Label",
    "LabelImport",
    "LoginAttempt",
    "Membership",
    "Prediction",
    "Preparation",
    "Queue",
    "Release",
    "Revision",
    "Role",
    "Ruling",
    "SenseGroup",
    "SentForm",
    "Sorting",
    "SortingStep",
    "System",
    "Unit",
    "Upload",
    "Vector",
    "VectorSet",
    "WithdrawnDecision",
    "WithdrawnLabel",
    "Worker",
]
