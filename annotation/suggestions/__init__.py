"""Suggestions: workers encode and learn, and each claim ranks senses from what they stored."""

from annotation.suggestions.scheduling import (
    change_encoder,
    request_due_preparations,
    request_preparation,
)
from annotation.suggestions.serving import Suggestion, suggest_after_choice, suggest_with_claims
from annotation.suggestions.sources import encoder_of
from annotation.suggestions.status import State, Status, suggestion_status

__all__ = [
    "State",
    "Status",
    "Suggestion",
    "change_encoder",
    "encoder_of",
    "request_due_preparations",
    "request_preparation",
    "suggest_after_choice",
    "suggest_with_claims",
    "suggestion_status",
]
