"""What can be checked of docker/ without an engine or a running service."""

import json
import os
import shutil
import subprocess
import tomllib

import pytest

from tests.data import ROOT
from tests.docker.stack import DOCKER, compose_services, image_instructions, new_secrets


@pytest.fixture
def configure(tmp_path):
    """Run `docker compose config` on a copy of docker/, with this .env."""
    program = _compose_program()
    folder = shutil.copytree(DOCKER, tmp_path / "docker")

    def run(variables, *flags):
        (folder / ".env").write_text("".join(f"{n}={v}\n" for n, v in variables.items()))
        command = [*program, *flags, "config", "--format", "json"]
        shell = {name: os.environ[name] for name in ("PATH", "HOME")}
        return subprocess.run(
            command, cwd=folder, env=shell, capture_output=True, text=True, check=False
        )

    return run


def _compose_program():
    for program in (["docker", "compose"], ["docker-compose"]):
        if shutil.which(program[0]):
            answer = subprocess.run([*program, "version"], capture_output=True, check=False)
            if answer.stdout.startswith(b"Docker Compose"):
                return program
    pytest.skip("Docker Compose 2 or later is not installed")


def test_compose_accepts_the_file_and_reads_it_as_the_tests_do(configure):
    variables = new_secrets()
    result = configure(variables, "--profile", "gpu")
    assert (result.returncode, result.stderr) == (0, "")
    theirs, ours = json.loads(result.stdout)["services"], compose_services(variables)
    assert set(theirs) == set(ours)
    for name, service in ours.items():
        assert theirs[name].get("command") == service.get("command")
        assert theirs[name]["healthcheck"]["test"] == service["healthcheck"]["test"]
        assert theirs[name].get("environment", {}).items() >= service.get("environment", {}).items()
    assert set(ours) - set(json.loads(configure(variables).stdout)["services"]) == {"gpu-worker"}


@pytest.mark.parametrize("name", ["POLYSEME_SECRET_KEY", "POSTGRES_PASSWORD"])
def test_no_secret_has_a_default(configure, name):
    result = configure(new_secrets() | {name: ""})
    assert result.returncode
    assert name in result.stderr


def test_services_restart_keep_their_data_and_publish_to_loopback_only():
    services = compose_services(new_secrets())
    assert {service["restart"] for service in services.values()} == {"unless-stopped"}
    published = [port for service in services.values() for port in service.get("ports", [])]
    assert published == ["127.0.0.1:8000:8000"]
    assert services["postgres"]["volumes"] == ["database:/var/lib/postgresql/data"]
    assert all("files:/files" in s["volumes"] for s in services.values() if "build" in s)


def test_the_image_is_not_root_and_takes_the_arguments_that_compose_gives():
    assert int(image_instructions("USER")[-1]) > 0
    declared = {argument.partition("=")[0] for argument in image_instructions("ARG")}
    assert set(compose_services(new_secrets())["gpu-worker"]["build"]["args"]) == declared


def test_the_builder_is_sent_what_the_wheel_needs_and_nothing_else():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    wheel = project["tool"]["hatch"]["build"]["targets"]["wheel"]
    packages = *wheel["packages"], *wheel["force-include"]
    rules = (DOCKER / "Dockerfile.dockerignore").read_text().splitlines()
    needed = {*packages, project["project"]["readme"], "pyproject.toml", "requirements.txt"}
    assert "*" in rules
    assert {rule[1:] for rule in rules if rule.startswith("!")} == needed


def test_the_gpu_worker_has_its_own_choice_of_torch():
    services = compose_services(new_secrets() | {"TORCH_INDEX": "cpu", "GPU_TORCH_INDEX": "old"})
    builds = [services[name]["build"]["args"]["TORCH_INDEX"] for name in ("web", "gpu-worker")]
    assert builds == ["cpu", "old"]
