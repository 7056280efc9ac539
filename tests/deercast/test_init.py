import os
from pathlib import Path

import pytest
import typer
from dotenv import dotenv_values
from typer.testing import CliRunner

from deercast.cli.init import init
from deercore.errors import ModelError, UsageError
from tests.servers.chat import chat_server, failure, in_turn

ENV = Path(".env")


def run_init(*arguments, typed=""):
    app = typer.Typer()
    app.command()(init)
    return CliRunner().invoke(app, list(arguments), input=typed, catch_exceptions=False)


def test_answers_are_tried_and_saved_beside_the_files_other_lines():
    ENV.write_text("# mine\nTAVILY_API_KEY=t\nexport OPENAI_MODEL=old", "utf-16")
    with chat_server(in_turn("ready")) as server:
        result = run_init(typed=f"other\n{server.url}\nsmall\nit's #1\n")
    assert server.headers[0]["Authorization"] == "Bearer it's #1"
    assert dotenv_values(ENV) == {
        "TAVILY_API_KEY": "t",
        "OPENAI_BASE_URL": server.url,
        "OPENAI_MODEL": "small",
        "OPENAI_API_KEY": "it's #1",
    }
    assert ENV.read_text("utf-8").startswith("# mine\n")
    assert os.name == "nt" or ENV.stat().st_mode & 0o777 == 0o600
    assert "OPENAI_MODEL is also set in your environment" in result.stderr


def test_a_refused_key_leaves_the_file_alone():
    ENV.write_text("OPENAI_MODEL=old\n", "utf-8")
    with chat_server(in_turn(failure(401, "No"))) as server, pytest.raises(ModelError, match="refused the key"):
        run_init("--base-url", server.url, "--model", "small", "--api-key", "wrong")
    assert ENV.read_text("utf-8") == "OPENAI_MODEL=old\n"


def test_a_preset_gives_the_address_and_the_model():
    run_init("--provider", "deepseek", "--api-key", "sk-1", "--no-test")
    assert list(dotenv_values(ENV).values()) == ["https://api.deepseek.com", "deepseek-v4-flash", "sk-1"]


def test_one_providers_key_is_never_left_to_go_to_the_next():
    ENV.write_text("OPENAI_API_KEY=sk-old\n", "utf-8")
    run_init("--provider", "ollama", "--model", "small", "--no-test")
    assert dotenv_values(ENV)["OPENAI_API_KEY"] == ""


@pytest.mark.parametrize(
    ("arguments", "remedy"),
    [
        (["--provider", "nobody"], "deepseek"),
        (["--provider", "ollama"], "--model"),
        (["--base-url", "localhost", "--model", "m"], "OPENAI_BASE_URL"),
    ],
)
def test_bad_or_missing_answers_are_usage_errors(arguments, remedy):
    with pytest.raises(UsageError, match=remedy):
        run_init(*arguments, "--no-test")
    assert not ENV.exists()
