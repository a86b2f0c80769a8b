"""The demo, from a copy installed outside the checkout."""

import subprocess
import sys
import sysconfig
import tomllib
import venv
import zipfile
from importlib.metadata import distribution, distributions
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from playwright.sync_api import expect

from tests.browser.whole_job import label_in_browser
from tests.data import ROOT
from tests.sites import running_site, wait_for

pytestmark = pytest.mark.packaging


def run(*command):
    subprocess.run(list(map(str, command)), check=True)


def dependencies():
    """The installed distributions that pyproject.toml's dependencies lead to."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    wanted, seen, found = [(line, "") for line in project["dependencies"]], set(), {}
    while wanted:
        line, extra = entry = wanted.pop()
        needed = Requirement(line)
        if entry not in seen and (not needed.marker or needed.marker.evaluate({"extra": extra})):
            seen.add(entry)
            installed = distribution(needed.name)
            found[installed.name] = installed
            wanted += [(r, e) for r in installed.requires or () for e in ("", *needed.extras)]
    return found.values()


class Environment:
    """Holds links to the declared dependencies, so that pip need not unpack torch once more.

    Nothing that only the tests or the checkout provide can be imported there.
    """

    def __init__(self, folder):
        venv.create(folder, symlinks=True)
        self.programs = folder / "bin"
        self.packages = Path(sysconfig.get_path("purelib", "venv", {"base": str(folder)}))
        for dependency in dependencies():
            for name in {file.parts[0] for file in dependency.files} - {"..", "__pycache__"}:
                if not (link := self.packages / name).exists():
                    link.symlink_to(dependency.locate_file(name))

    def install(self, package):
        """Install it in place of any earlier copy, and return its files' digests."""
        pip = sys.executable, "-m", "pip", "--python", self.programs / "python", "--quiet"
        if (self.programs / "polyseme").exists():
            run(*pip, "uninstall", "--yes", "polyseme")
        run(*pip, "install", "--no-compile", "--constraint", ROOT / "requirements.txt", package)
        [installed] = distributions(name="polyseme", path=[str(self.packages)])
        files = [file for file in installed.files if file.name != "direct_url.json"]
        return {str(file): file.hash.value for file in files if file.hash}


def built_wheel(folder):
    run(sys.executable, "-m", "build", "--wheel", "--outdir", folder, ROOT)
    [wheel] = folder.glob("*.whl")
    names = zipfile.ZipFile(wheel).namelist()
    assert not [name for name in names if name.startswith(("tests/", "docker/"))]
    return wheel


def test_the_program_runs_the_demo_when_installed_from_a_wheel_or_from_git(
    new_page, tmp_path, monkeypatch
):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    environment = Environment(tmp_path / "environment")
    from_wheel = environment.install(built_wheel(tmp_path))
    use_the_demo(environment, new_page, tmp_path / "wheel")
    # The same files, byte for byte, would only do the same again.
    if environment.install(f"git+{ROOT.as_uri()}") != from_wheel:
        use_the_demo(environment, new_page, tmp_path / "git")


def use_the_demo(environment, new_page, folder):
    folder.mkdir()
    with running_site(folder / "home", program=[environment.programs / "polyseme"]) as site:
        page = new_page(site.url)
        page.goto(site.serve("--demo").link)
        status = "/api/v1/campaigns/demo/suggestions/"
        wait_for(lambda: page.request.get(status).json()["state"] == "ready", 300)
        before = site.command("export", "demo", "--format", "jsonl", "--out", folder / "before")

        page.get_by_role("button", name="Annotator").click()
        label_in_browser(page, 2)
        token = site.command("add_member", "demo", "script", "--role", "adjudicator")["token"]
        for dispute in site.api(token, "GET", "campaigns/demo/disputes/")["results"]:
            answer = {"label": dispute["senses"][0]["key"]}
            site.api(token, "PUT", f"items/{dispute['id']}/decision/", answer)
        assert site.command("agreement", "demo")["overall"]["items"] == 127
        after = site.command("export", "demo", "--format", "fse", "--out", folder / "after")
        assert after["exported"] > before["exported"]

        manual = page.get_by_role("link", name="Manual").get_attribute("href")
        assert "<h1" in page.request.get(manual).text()
        assert page.request.get("/manual/images/labelling.png").ok

        page.get_by_role("button", name="Français").click()
        expect(page.get_by_role("link", name="Campagnes")).to_be_visible()
