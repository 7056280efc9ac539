import json
import os
import subprocess
import sys
from pathlib import Path

from tests.reports import read_json, write_report


def test_paths_go_to_standard_output_and_the_rest_to_standard_error(cli, report):
    done = cli("convert", report, "--script-only")
    assert done.returncode == 0
    assert Path("out/town/slides.pptx") in map(Path, done.stdout.splitlines())
    assert all(Path(line).is_file() for line in done.stdout.splitlines())
    assert "Warning: " in done.stderr
    assert "Made in" in done.stderr


def test_standard_input_and_json_with_no_utf8_locale(cli, report):
    text = report.read_text("utf-8").replace("Alderwick", "Åsby 鹿")
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    done = cli("convert", "-", "--script-only", "--json", input=text, env=ascii_only)
    result = json.loads(done.stdout)
    assert (result["status"], result["title"]) == ("finished", "The libraries of Åsby 鹿")


def test_one_bad_input_exits_2_with_no_traceback_and_no_output(cli):
    Path("empty.md").touch()
    done = cli("convert", "empty.md")
    assert done.returncode == 2
    assert "empty.md" in done.stderr
    assert "Traceback" not in done.stderr
    assert not Path("out").exists()
    assert "Traceback" in cli("convert", "empty.md", "--verbose").stderr


def test_a_bad_input_among_good_ones_is_named_and_exits_1(cli):
    write_report(Path("in/good 报告 🦌.md"))
    Path("in/broken.pdf").write_bytes(b"%PDF-1.7 and nothing more")
    Path("in/photo.jpg").touch()
    Path("in/song.mp3").touch()
    done = cli("convert", "in", "-o", "in/out", "--only", "slides")
    assert done.returncode == 1
    assert "Passed over 2 files of other kinds in in: photo.jpg, song.mp3" in done.stderr
    assert "1 made, 0 unchanged, 1 failed." in done.stderr
    assert any(line.startswith("Error:") and "broken.pdf" in line for line in done.stderr.splitlines())
    assert Path("in/out/good 报告 🦌/slides.pptx").exists()

    cli("convert", "in", "-o", "in/out", "--only", "slides")
    assert read_json(Path("in/out/summary.json"))["counts"] == {"failed": 1, "unchanged": 1}


def test_a_dry_run_counts_what_the_real_one_spends(cli, edge, report):
    estimate = json.loads(cli("convert", report, "--dry-run", "--json").stdout)
    assert not edge.requests
    assert not Path("out").exists()
    cli("convert", report)
    lines = read_json(Path("out/town/script.json"))["lines"]
    assert estimate["speech_calls"] == len(lines) == len(edge.requests)
    assert estimate["speech_characters"] == sum(len(line["text"]) for line in lines)
    assert "unchanged" in cli("convert", report, "--dry-run").stdout


def test_doctor_says_what_is_wrong_and_how_to_mend_it(cli, report):
    assert cli("doctor", "--local").returncode == 0
    broken = os.environ | {"OPENAI_MODEL": "m", "OPENAI_BASE_URL": "http://127.0.0.1:1/v1"}
    done = cli("doctor", "--local", "-o", report / "out", env=broken)
    failures = [line for line in done.stdout.splitlines() if line.startswith("FAIL")]
    assert done.returncode == 1
    assert "OPENAI_BASE_URL" in failures[0]
    assert "-o" in failures[1]


def test_the_cache_can_be_cleared(cli):
    entry = Path(os.environ["DEERCAST_CACHE"], "clips", "ab", "abcd")
    entry.parent.mkdir(parents=True)
    entry.write_bytes(bytes(2_000_000))
    assert "2.0 of 2000 MB" in cli("cache").stdout
    assert "Freed 2.0 MB" in cli("cache", "clear").stdout
    assert not entry.exists()


def test_help_imports_no_graph_model_or_ui_library():
    command = [sys.executable, "-X", "importtime", "-m", "deercast", "--help"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=True)
    imported = {line.rpartition("|")[2].strip().split(".")[0] for line in done.stderr.splitlines()}
    assert "typer" in imported
    heavy = {
        "langgraph",
        "langchain_core",
        "openai",
        "gradio",
        "fastapi",
        "onnxruntime",
        "piper",
        "av",
        "numpy",
        "pptx",
    }
    assert not imported & heavy
