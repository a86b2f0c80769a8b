"""What the routes that set a campaign up share in reading a request."""

from collections.abc import Mapping
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.utils.translation import gettext as _
from rest_framework import serializers

from annotation.jobs.uploads import check_upload
from core import limits
from core.text import normalise_lemma


class StrictSerializer(serializers.Serializer):
    """Refuses a field that it does not know: a misspelt option would pass for its default."""

    def to_internal_value(self, data: Any) -> Any:
        given = data if isinstance(data, Mapping) else ()
        # A form spells a mapping as `columns.lemma=Vedette`.
        if unknown := {name.partition(".")[0] for name in given} - set(self.fields):
            message = _("There is no such option. Known ones: %s.") % ", ".join(self.fields)
            raise serializers.ValidationError({min(unknown)[:100]: [message]})
        return super().to_internal_value(data)


class FilesSerializer(StrictSerializer):
    files = serializers.ListField(child=serializers.FileField(), allow_empty=False)

    def validate_files(self, files: list[UploadedFile]) -> list[UploadedFile]:
        check_upload(files)
        return files


class _ByColumnField(serializers.DictField):
    child = serializers.CharField(max_length=limits.KEY_CHARACTERS, allow_blank=True)

    def to_internal_value(self, data: Any) -> dict[str, str]:
        name = serializers.CharField(max_length=limits.KEY_CHARACTERS).run_validation
        return {name(key): value for key, value in super().to_internal_value(data).items()}


class TablesSerializer(FilesSerializer):
    """Once valid, it has `choices` in place of these three fields."""

    columns = _ByColumnField(default=dict, help_text="As `columns.lemma=Vedette`, or a number.")
    fill = _ByColumnField(default=dict, help_text="For every row, as `fill.lemma=geler`.")
    header = serializers.BooleanField(default=True, help_text="False if the first row is data.")

    def validate(self, given: dict[str, Any]) -> dict[str, Any]:
        names = {"columns": "columns", "values": "fill", "has_header": "header"}
        choices = {choice: given.pop(name) for choice, name in names.items()}
        return {**given, "choices": choices}


class LemmasField(serializers.ListField):
    child = serializers.CharField(max_length=limits.LEMMA_CHARACTERS)

    def to_internal_value(self, data: Any) -> list[str]:
        return list(dict.fromkeys(map(normalise_lemma, super().to_internal_value(data))))


def name_field(help_text: str | None = None) -> serializers.CharField:
    return serializers.CharField(max_length=limits.NAME_CHARACTERS, help_text=help_text)


def optional_text(most: int, help_text: str | None = None) -> serializers.CharField:
    return serializers.CharField(max_length=most, allow_blank=True, default="", help_text=help_text)
