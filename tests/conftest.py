import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

ARCHIVE = Path(__file__).resolve().parents[2] / "shared" / "data"


@pytest.fixture(scope="session")
def archive():
    """Madsen and Lipo's seriation data, which the project does not ship."""
    if not ARCHIVE.is_dir():
        pytest.skip("needs Madsen and Lipo's seriation data in ../shared/data")
    return ARCHIVE


@pytest.fixture(scope="session")
def cli():
    """Run `eigentree ARGS` in this process; the result has exit_code, stdout and stderr."""
    from eigentree.cli.main import app

    return lambda *args: CliRunner().invoke(app, [str(a) for a in args], catch_exceptions=False)


@pytest.fixture(scope="session")
def cli_json(cli):
    """Run `eigentree ARGS --json`, which must succeed, and parse what it prints."""

    def run(*args):
        result = cli(*args, "--json")
        assert result.exit_code == 0, result.stderr
        return json.loads(result.stdout)

    return run
