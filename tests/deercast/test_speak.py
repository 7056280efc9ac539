import signal
import sys
import wave
from pathlib import Path

import numpy as np
import pytest
from mutagen.mp3 import MP3
from PIL import Image

import deercast
from podcast.audio.timeline import read_chapters, read_transcript
from tests.reports import edit, read_json, write_script


@pytest.fixture
def script():
    return write_script(Path("talk.json"))


def test_an_episode_has_its_tags_transcript_and_chapters(edge):
    lines = [
        {"speaker": "male", "text": "Hello Deer! Is 3 < 4 & 5 --> 6?", "chapter": "开场 & more"},
        {"speaker": "female", "text": "…"},
        {"speaker": "female", "paragraph": "It cost $4.5B in all.", "chapter": "Costs"},
    ]
    result = deercast.speak(write_script(Path("a.json"), lines=lines, title="港口", hosts={"male": "Al"}), "out")

    mp3 = MP3(result.files["podcast.mp3"])
    chapters, cues = read_chapters(result.files["chapters.json"]), read_transcript(result.files["podcast.vtt"])
    assert (mp3.info.sample_rate, str(mp3.tags["TIT2"])) == (44_100, "港口")
    assert "synthetic" in str(mp3.tags.getall("COMM")[0])
    assert mp3.tags.getall("APIC")[0].data == result.files["cover.jpg"].read_bytes()
    tagged = sorted((frame.start_time, str(frame.sub_frames["TIT2"])) for frame in mp3.tags.getall("CHAP"))
    assert tagged == [(0, "开场 & more"), (round(cues[2].start * 1000), "Costs")]
    assert [chapter.text for chapter in chapters] == ["开场 & more", "Costs"]
    assert chapters[-1].end == pytest.approx(mp3.info.length, abs=0.1)
    assert [cue.text for cue in cues] == ["Hello Deer! Is 3 < 4 & 5 --> 6?", "…", "It cost $4.5B in all."]
    assert "<v Al>" in result.files["podcast.vtt"].read_text("utf-8")
    assert len(edge.requests) == 2


def test_changing_one_line_costs_one_line(edge, script):
    deercast.speak(script, "out")
    deercast.speak(script, "out")
    assert len(edge.requests) == 6
    edit(script, "Point 3 concerns", "Now we turn to")
    deercast.speak(script, "out")
    assert edge.texts[6:] == ["Now we turn to the harbour and its boats."]
    assert Path("out/versions/podcast.1.mp3").exists()


def test_a_line_that_cannot_be_spoken_is_named_and_the_rest_stay_paid_for(edge, script):
    edit(script, "Point 6 concerns", "A cursed line about")
    edge.fault = lambda request: "no-audio" if "cursed" in request.text else None
    with pytest.raises(deercast.SpeechError, match=r'Line 6 \("A cursed line about the harbour and its boats\."\)'):
        deercast.speak(script, "out")
    assert {path.name for path in Path("out").iterdir()} - {".lock"} == {"run.json", "script.json"}
    assert read_json(Path("out/run.json"))["status"] == "failed"

    edge.fault, asked = lambda request: None, len(edge.requests)
    deercast.speak(script, "out")
    assert len(edge.requests) == asked + 1


def test_after_a_kill_only_what_was_in_flight_is_asked_again(edge, cli, start_cli, wait_until):
    edge.delay = 0.2
    command = ["speak", write_script(Path("talk.json"), 24), "--tts-concurrency", 2]
    process = start_cli(*command)
    wait_until(lambda: len(edge.requests) >= 12)
    process.kill()
    process.wait()
    assert not Path("out/podcast.mp3").exists()

    assert cli(*command).returncode == 0
    assert len(read_transcript(Path("out/podcast.vtt"))) == 24
    assert len(edge.requests) <= 24 + 2
    assert not list(Path("out").glob(".*.partial"))


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send Ctrl-C to one child")
def test_ctrl_c_stops_a_run_that_is_waiting_on_a_service(edge, script, start_cli, wait_until):
    edge.fault = lambda request: "stall"
    process = start_cli("speak", script)
    wait_until(lambda: edge.requests)
    process.send_signal(signal.SIGINT)
    _, told = process.communicate(timeout=20)
    assert process.returncode == 130
    assert "same command" in told
    assert "Traceback" not in told
    assert read_json(Path("out/run.json"))["status"] == "interrupted"


def test_own_intro_outro_and_cover(edge, script):
    with wave.open("tune.wav", "wb") as tune:
        tune.setparams((2, 2, 8000, 0, "NONE", ""))
        tune.writeframes((np.sin(np.arange(2 * 8000 * 7) / 9) * 3000).astype("<i2").tobytes())
    Image.new("RGBA", (300, 200), (200, 0, 0, 255)).save("logo.png")
    result = deercast.speak(script, "out", intro="tune.wav", outro="tune.wav", cover="logo.png")
    cues = read_transcript(result.files["podcast.vtt"])
    assert cues[0].start == pytest.approx(7, abs=0.05)
    assert result.audio_seconds - cues[-1].end == pytest.approx(7.2, abs=0.05)
    with Image.open(result.files["cover.jpg"]) as cover:
        assert cover.size == (1400, 1400)
        assert cover.getpixel((700, 700)) == pytest.approx((200, 0, 0), abs=3)


@pytest.mark.parametrize("option", ["intro", "outro", "cover"])
def test_a_bad_file_of_ones_own_is_refused_before_anything_is_made(edge, script, option):
    with pytest.raises(deercast.InputError, match=f"The {option} "):
        deercast.speak(script, "out", **{option: script})
    assert not edge.requests
    assert not Path("out").exists()


def test_a_script_past_the_limit_is_refused(edge):
    with pytest.raises(deercast.InputError, match="180 minutes"):
        deercast.speak(write_script(Path("long.json"), 5000), "out")
    assert not edge.requests
