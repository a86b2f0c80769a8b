"""A real worker on FrenchSemEval: the wait for suggestions, and their cost in a claim.

python -m tests.benchmarks.suggestions
"""

import os
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import django

from tests.data import public_data


def seconds(action):
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def annotator(site, campaign, *options):
    site.command("create_campaign", campaign, "--inventory", "fse", "--corpus", "fse", *options)
    token = site.command("add_member", campaign, "ann", "--role", "annotator")["token"]
    return lambda method, path, body=None: site.api(token, method, path.format(campaign), body)


def claim(api):
    return api("POST", "campaigns/{}/claims/", {"count": 10})


def work(api, items):
    """Return the median milliseconds of a claim of ten, and of a label."""
    claims, labels = [], []
    for _ in range(items):
        start = time.perf_counter()
        first = claim(api)[0]
        claims.append(time.perf_counter() - start)
        start = time.perf_counter()
        api("PUT", f"assignments/{first['id']}/label/", {"label": first["senses"][0]["key"]})
        labels.append(time.perf_counter() - start)
    return f"claim {1000 * median(claims):.0f} ms, label {1000 * median(labels):.0f} ms"


def main():
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    from tests.sites import running_site, wait_for

    with TemporaryDirectory() as folder, running_site(Path(folder, "home")) as site:
        del site.environment["POLYSEME_ENCODER"]
        site.command("import_dataset", public_data("fse/fse-44.data.xml"), "--name", "fse")
        helped, alone = annotator(site, "helped"), annotator(site, "alone", "--suggestions", "off")
        site.serve("--no-worker")
        claim(helped)
        site.start("worker", "--queue", "models")

        def ready():
            return helped("GET", "campaigns/{}/suggestions/")["state"] == "ready"

        first = seconds(lambda: wait_for(lambda: any(a["suggestion"] for a in claim(helped)), 900))
        print(f"from the worker's start to the first suggestion: {first:.0f} s")
        print(f"while it encodes: {work(helped, 50)}")
        wait_for(ready, 3600)
        print(f"once it is done: {work(helped, 100)}")
        print(f"with suggestions off: {work(alone, 100)}")


if __name__ == "__main__":
    main()
