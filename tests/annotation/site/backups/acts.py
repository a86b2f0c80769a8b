"""Reading a whole database, and forging backups."""

import hashlib
import json
from zipfile import ZIP_DEFLATED, ZipFile

from django.apps import apps

from annotation.site.backups.databases import last_id
from annotation.site.backups.tables import saved_models
from tests.sites import Site


def everything():
    """Each saved table's rows as Django reads them, and the last id that it gave."""
    return {
        table: (list(model._base_manager.order_by("pk").values()), last_id(model))
        for table, model in saved_models(apps).items()
    }


def sqlite_site(home):
    site = Site(home)
    site.environment.pop("DATABASE_URL", None)
    return site


def members_of(path):
    with ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def forged(path, changes=(), edit=lambda manifest: None, *, sealed=True):
    """A copy with other members; None removes one. If `sealed`, the checksums follow."""
    members = members_of(path)
    manifest = json.loads(members["manifest.json"])
    for name, data in dict(changes).items() if sealed else ():
        manifest["members"].pop(name, None)
        if data is not None:
            digest = hashlib.sha256(data).hexdigest()
            manifest["members"][name] = {"bytes": len(data), "sha256": digest}
    edit(manifest)
    members |= {"manifest.json": json.dumps(manifest), **dict(changes)}
    copy = path.with_name("forged.zip")
    with ZipFile(copy, "w", ZIP_DEFLATED) as archive:
        for name, data in members.items():
            if data is not None:
                archive.writestr(name, data)
    return copy
