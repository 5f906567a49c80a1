"""The docs' examples run, and the package works away from its checkout."""

import json
import os
import re
import runpy
import shutil
import subprocess
import sys

import pytest

from support.cli import PROGRAM
from support.outside import REPOSITORY

LAYERS = ("domain", "infrastructure", "projections", "application", "interfaces")
PAGES = (REPOSITORY / "README.md", *REPOSITORY.glob("docs/**/*.md"))
TOMORROW = """
from datetime import UTC, datetime, timedelta
from croupier.application import context

class Later(datetime):
    @classmethod
    def now(cls, zone=UTC):
        return datetime.now(zone) + timedelta(days=1)

context.datetime = Later
from croupier.interfaces.cli.main import main
main()
"""


@pytest.fixture
def environment(database_url, home):
    path = f"{PROGRAM.parent}{os.pathsep}{os.environ['PATH']}"
    settings = {"CROUPIER_HOME": str(home), "CROUPIER_DATABASE_URL": database_url, "PATH": path}
    return os.environ | settings


def block(page, language, holding=""):
    blocks = re.findall(rf"(?ms)^```{language}\n(.*?)^```", (REPOSITORY / page).read_text())
    return next(text for text in blocks if holding in text)


def links(page):
    return re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())


def run(environment, folder, *command):
    done = subprocess.run(command, env=environment, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_the_library_example_plays_a_coup(environment, tmp_path):
    told = run(environment, tmp_path, sys.executable, "-c", block("README.md", "python"))
    assert "C1 bets 25.00 on Banker." in told
    assert "Settled." in told


@pytest.mark.slow
def test_the_command_line_example_plays_a_coup(environment, tmp_path):
    script = block("docs/reference/command-line.md", "sh", "venue create")
    assert "gives the same result" in run(environment, tmp_path, "sh", "-ec", script)


@pytest.mark.slow
def test_the_land_table_guide_runs_from_the_opening_to_a_signed_day(environment, tmp_path):
    page = (REPOSITORY / "docs/guides/land-table.md").read_text()
    *evening, morning = re.findall(r"(?ms)^```sh\n(.*?)^```", page)
    names = "CROUPIER_VENUE DAY AUDITOR SIGNER"
    keep = f"export {names}; export -p > kept.sh"
    run(environment, tmp_path, "sh", "-ec", "\n".join([*evening, keep]))

    # The morning comes after the cut-off, so its commands run on a clock that is a day ahead.
    (tmp_path / "tomorrow.py").write_text(TOMORROW)
    later = f'. ./kept.sh; croupier() {{ "{sys.executable}" tomorrow.py "$@"; }}'
    read = 'croupier day show "$DAY" --format json > day.json'
    run(environment, tmp_path, "sh", "-ec", "\n".join([later, morning, read]))

    day = json.loads((tmp_path / "day.json").read_text())
    assert day["status"] == "signed"
    assert (day["figures"]["revenue"], day["figures"]["over_short"]) == ("-600.00", "-50.00")


def test_the_reference_pages_match_the_code():
    for page, make in runpy.run_path(str(REPOSITORY / "docs/references.py"))["PAGES"].items():
        assert (REPOSITORY / "docs/reference" / page).read_text() == make(), (
            "run docs/references.py"
        )


def test_every_link_leads_somewhere():
    for page in PAGES:
        for target in links(page):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"


def test_every_page_is_in_the_index():
    index = REPOSITORY / "docs/README.md"
    listed = {index.parent / target for target in links(index)}
    assert set(PAGES) - listed == {REPOSITORY / "README.md", index}
    assert "docs/README.md" in links(REPOSITORY / "README.md")


def test_every_source_path_that_a_page_names_exists():
    folders = "|".join((*LAYERS, "tests", "benchmarks", "examples", "docs", "requirements"))
    named = [
        (page.name, path)
        for page in PAGES
        for quoted in re.findall(r"`([^`\n]+)`", page.read_text())
        for path in re.findall(rf"(?<!\S)(?:{folders})/[\w./-]*", quoted)
    ]
    assert named
    missing = {(page, path) for page, path in named if not (REPOSITORY / path).exists()}
    assert not missing


@pytest.mark.slow
def test_a_wheel_holds_every_file_and_runs_the_demo(environment, tmp_path):
    source, site = tmp_path / "source", tmp_path / "site"
    for layer in LAYERS:
        shutil.copytree(REPOSITORY / layer, source / layer, ignore=shutil.ignore_patterns("*.pyc"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(REPOSITORY / name, source)
    build = "from setuptools import build_meta; build_meta.build_wheel('dist')"
    run(environment, source, sys.executable, "-c", build)
    shutil.unpack_archive(next(source.glob("dist/*.whl")), site, "zip")

    def files(root):
        found = (path for layer in LAYERS for path in (root / layer).rglob("*"))
        return {path.relative_to(root) for path in found if path.is_file()}

    assert files(site / "croupier") == files(source)
    # Without site's .pth files, the checkout's editable install is out of reach.
    paths = [str(site), *(path for path in sys.path if path.endswith("site-packages"))]
    main = "from croupier.interfaces.cli.main import main; main()"
    environment["PYTHONPATH"] = os.pathsep.join(paths)
    told = run(environment, tmp_path, sys.executable, "-S", "-c", main, "demo", "--coups", "1")
    assert "gives the same result" in told
