"""The files that install and deploy the program agree with it."""

import json
import os
import re
import shutil
import subprocess
import tomllib
from pathlib import Path

import click
import pytest
import yaml
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from castsearch.cli.main import main
from castsearch.settings import NAMES

ROOT = Path(__file__).parents[2]
SERVICES = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]
DOCKERFILE = (ROOT / "Dockerfile").read_text()


def test_every_dependency_is_pinned_within_its_range():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    pins = dict(re.findall(r"^(\S+)==(\S+)", (ROOT / "constraints.txt").read_text(), re.MULTILINE))
    for line in sum(project["optional-dependencies"].values(), project["dependencies"]):
        wanted = Requirement(line)
        pin = pins.get(canonicalize_name(wanted.name))
        assert pin and pin in wanted.specifier, f"{line}: run `make constraints`"


def test_only_the_web_port_is_published_and_only_on_loopback():
    published = {name: service["ports"] for name, service in SERVICES.items() if "ports" in service}
    assert list(published) == ["web"] and all(port.startswith("127.0.0.1:") for port in published["web"])


def test_the_database_password_has_no_default():
    assert SERVICES["database"]["environment"]["POSTGRES_PASSWORD"].startswith("${POSTGRES_PASSWORD:?")


def test_the_containers_use_commands_and_settings_that_exist():
    commands = [SERVICES["web"]["command"], SERVICES["sync"]["command"]]
    for _, name, *arguments in (*commands, json.loads(re.search("^CMD (.*)", DOCKERFILE, re.MULTILINE)[1])):
        defaults = [re.sub(r"\${\w+:-(.*)}", r"\1", argument) for argument in arguments]
        assert isinstance(main.commands[name].make_context(name, defaults), click.Context)
    assert set(re.findall(r"CASTSEARCH_\w+", DOCKERFILE + json.dumps(SERVICES))) <= set(NAMES)


def test_every_volume_is_a_folder_that_the_images_user_owns():
    owned = re.search("--group castsearch (.*)", DOCKERFILE)[1].split()
    for name in ("web", "sync"):
        assert sorted(volume.split(":")[1] for volume in SERVICES[name]["volumes"]) == sorted(owned)
    assert "/backups" in owned


def test_every_container_of_ours_reads_the_env_file_and_it_may_name_the_database():
    assert all(service["env_file"][0]["path"] == ".env" for service in SERVICES.values() if "build" in service)
    assert SERVICES["web"]["environment"]["CASTSEARCH_DATABASE_URL"].startswith("${CASTSEARCH_DATABASE_URL:-")


@pytest.mark.skipif(not shutil.which("docker-compose"), reason="docker-compose is not on the path")
def test_compose_gives_each_container_what_the_env_file_says(tmp_path):
    shutil.copy(ROOT / "docker-compose.yml", tmp_path)
    address = "postgresql://me@db.example/archive"
    lines = ["POSTGRES_PASSWORD='pa$word #1'", "CASTSEARCH_SYNC_MINUTES=0", f"CASTSEARCH_DATABASE_URL={address}"]
    (tmp_path / ".env").write_text("\n".join([*lines, "CASTSEARCH_TOKEN=secret", "HF_TOKEN=hub"]))
    command = ["docker-compose", "--profile", "dask", "config"]  # It needs no daemon, and prints a $ as $$.
    printed = subprocess.check_output(command, cwd=tmp_path, env={"PATH": os.environ["PATH"]}, text=True)
    services = yaml.safe_load(printed.replace("$$", "$"))["services"]
    web, sync, database, worker = (services[name]["environment"] for name in ("web", "sync", "database", "worker"))
    assert web["PGPASSWORD"] == sync["PGPASSWORD"] == database["POSTGRES_PASSWORD"] == "pa$word #1"
    assert web["CASTSEARCH_DATABASE_URL"] == sync["CASTSEARCH_DATABASE_URL"] == address
    assert {name for name, value in worker.items() if value} == {"HF_TOKEN", "CASTSEARCH_SYNC_MINUTES"}
    assert main.commands["sync"].make_context("sync", services["sync"]["command"][2:]).params["every"] == 0
