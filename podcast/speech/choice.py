"""Which engine and voices speak an episode."""

import asyncio
from contextlib import AsyncExitStack
from dataclasses import dataclass

from deercore.errors import SpeechError, UsageError, VoiceError
from deercore.language import LANGUAGE_NAMES
from deercore.loopback import is_loopback
from deercore.run import Run
from podcast.script import HOSTS, Host
from podcast.speech.engine import TRAITS, Downloads, Engine, make_engine
from podcast.speech.faults import Busy, Fault
from podcast.speech.settings import SpeechSettings

LOCAL_ENGINES = ("piper", "kokoro")
WITHOUT_AUDIO = "Or add --script-only to go on without audio."


@dataclass(frozen=True)
class Cast:
    name: str
    engine: Engine
    voices: dict[Host, str]


async def choose_cast(run: Run, language: str, resources: AsyncExitStack) -> Cast:
    """The first allowed engine that has both hosts' voices. Says which, and where the text goes."""
    options = run.options
    chosen = {
        host: voice for host, voice in zip(HOSTS, (options.male_voice, options.female_voice), strict=True) if voice
    }
    failures: dict[str, SpeechError] = {}
    for name in _candidates(run, list(chosen.values())):
        # Edge's voices mean nothing to the engine that stands in for it.
        voices = {} if "edge" in failures else chosen
        try:
            # Importing an engine takes a while, and the deck is being built meanwhile.
            engine = await asyncio.to_thread(make_engine, name, resources, _show_downloads(run))
            cast = Cast(
                name, engine, {host: voices.get(host) or _default(name, engine, language, host) for host in HOSTS}
            )
            await _check(cast, language, patient=options.tts != "auto")
        except (VoiceError, Fault) as error:
            # Only the service's own failure is a reason to drop the Edge voices that the user named.
            if name == "edge" and chosen and isinstance(error, VoiceError):
                raise _no_voices(language, [error]) from error
            failures[name] = error
        else:
            _announce(run, cast, failures)
            return cast
    raise _no_voices(language, list(failures.values()))


def _candidates(run: Run, voices: list[str]) -> list[str]:
    tts, local = run.options.tts, run.options.local
    if tts != "auto":
        own_server = tts == "openai" and is_loopback(SpeechSettings.load().speech_server()[0])
        if local and TRAITS[tts].recipient and not own_server:
            raise UsageError(
                f"--local keeps your text on this machine, but --tts {tts} sends it to {TRAITS[tts].recipient}.",
                "Use --tts piper or --tts kokoro, or leave out --local.",
            )
        return [tts]
    allowed = [*LOCAL_ENGINES] if local else ["edge", *LOCAL_ENGINES]
    owners = [name for name in allowed if all(TRAITS[name].names_voice(voice) for voice in voices)]
    if not owners:
        raise VoiceError(
            f"None of the engines {', '.join(allowed)} has {' and '.join(voices)}.",
            f"`deercast voices` lists the names; both hosts use one engine, which --tts chooses. {WITHOUT_AUDIO}",
        )
    return allowed if "edge" in owners else owners


def _default(name: str, engine: Engine, language: str, host: Host) -> str:
    if voice := engine.default_voice(language, host):
        return voice
    raise VoiceError(
        f"{TRAITS[name].title} has no default {host} voice for this language.",
        f"Name one with --{host}-voice (`deercast voices --language {language}` lists them), or use another --tts.",
    )


async def _check(cast: Cast, language: str, *, patient: bool) -> None:
    try:
        await cast.engine.check(list(dict.fromkeys(cast.voices.values())), language)
    except Busy:
        # The user asked for this very engine, and the lines' own retries can wait for it.
        if not patient:
            raise


def _announce(run: Run, cast: Cast, failures: dict[str, SpeechError]) -> None:
    traits = TRAITS[cast.name]
    if edge := failures.get("edge"):
        run.warn("audio", f"{edge.cause} The local engine {traits.title} speaks the whole episode instead.")
    if piper := failures.get("piper"):
        run.inform(piper.cause)
    where = f"The script goes to {traits.recipient}" if traits.recipient else "The script stays on this machine"
    if cast.name == "openai":
        where += f" at {SpeechSettings.load().speech_host()}"
    elif traits.recipient:
        where += "; --local keeps it on this machine"
    run.inform(f"{traits.title} speaks, as {' and '.join(dict.fromkeys(cast.voices.values()))}. {where}.")


def _no_voices(language: str, failures: list[SpeechError]) -> VoiceError:
    heading = f"No voices are ready for {LANGUAGE_NAMES.get(language, repr(language))}."
    if len(failures) == 1:
        return VoiceError(f"{heading} {failures[0].cause}", f"{failures[0].remedy} {WITHOUT_AUDIO}")
    reasons = "".join(f"\n- {error}" for error in failures)
    return VoiceError(f"{heading}{reasons}", f"\nMend one of these. {WITHOUT_AUDIO}")


def _show_downloads(run: Run) -> Downloads:
    def show(name: str, done: int, total: int) -> None:
        if not done:
            run.inform(f"Downloading {name} ({total / 10**6:.0f} MB). This happens once.")
        run.progress("download", done, total)

    return show
