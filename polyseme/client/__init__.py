"""A site's API, for a notebook. It imports `requests` and nothing else of Polyseme."""

from polyseme.client.campaign import Campaign
from polyseme.client.errors import ClientError, JobError, RefusalError
from polyseme.client.site import Client

__all__ = ["Campaign", "Client", "ClientError", "JobError", "RefusalError"]
