"""A site: its inventories, corpora, campaigns and jobs."""

from collections.abc import Iterable
from typing import Any

from polyseme.client.campaign import Campaign
from polyseme.client.connection import Connection
from polyseme.client.rows import Files, Row, file_contents, listed


class Client:
    """What the token's owner may do on the site at `url`. Options are the API's fields."""

    def __init__(self, url: str, token: str) -> None:
        self._api = Connection(url, token)

    def __repr__(self) -> str:
        return f"Client({self._api.url!r})"

    def inventories(self) -> list[Row]:
        return self._api.rows("inventories/")

    def corpora(self) -> list[Row]:
        return self._api.rows("corpora/")

    def campaigns(self) -> list[Row]:
        return self._api.rows("campaigns/")

    def jobs(self) -> list[Row]:
        return self._api.rows("jobs/")

    def import_inventory(self, files: Files, name: str, **options: Any) -> Row:
        """Import a path, several, or a table, and return the report."""
        return self._import("inventories/", files, name=name, **options)

    def import_corpus(self, files: Files, name: str, **options: Any) -> Row:
        """Import a path, several, or a table, and return the report."""
        return self._import("corpora/", files, name=name, **options)

    def import_dataset(self, files: Files, name: str, **options: Any) -> Campaign:
        """Make a campaign from the files of a gold dataset."""
        return Campaign(self._api, self._import("datasets/", files, name=name, **options)["name"])

    def create_campaign(
        self, name: str, inventory: str, corpora: str | Iterable[str], **options: Any
    ) -> Campaign:
        """Draw a sample and start a campaign on it, as its manager."""
        body = {"name": name, "inventory": inventory, "corpora": listed(corpora), **options}
        job = self._api.wait(self._api.call("POST", "campaigns/", body))
        return Campaign(self._api, job["report"]["name"])

    def campaign(self, name: str) -> Campaign:
        return Campaign(self._api, Campaign(self._api, name).info()["name"])

    def request(self, method: str, route: str, body: Row | None = None, **query: Any) -> Any:
        """Call any route under /api/v1/, and return its JSON."""
        return self._api.call(method, route.lstrip("/"), body, **query)

    def _import(self, route: str, files: Files, **options: Any) -> Row:
        job = self._api.wait(self._api.upload(route, file_contents(files), options))
        return dict(job["report"])
