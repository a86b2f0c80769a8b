"""A storage like an object store: no paths, no folders, and a save that overwrites."""

from django.core.files.base import ContentFile
from django.core.files.storage import Storage


class RemoteStorage(Storage):
    objects = {}

    def __init__(self, bucket):
        self._bucket = self.objects.setdefault(bucket, {})

    def _open(self, name, mode):
        return ContentFile(self._bucket[name], name)

    def _save(self, name, content):
        self._bucket[name] = b"".join(content.chunks())
        return name

    def get_available_name(self, name, max_length=None):
        return name

    def exists(self, name):
        return name in self._bucket

    def delete(self, name):
        self._bucket.pop(name, None)

    def listdir(self, path):
        inside = (name for name in self._bucket if name.startswith(f"{path}/"))
        return [], [name.removeprefix(f"{path}/") for name in inside]
