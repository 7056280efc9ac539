"""Which writer and speech engine a run will use, and what of it leaves the machine."""

from deercast.web.ui.shared import Page
from deercore.chat.settings import ChatSettings
from deercore.loopback import is_loopback
from podcast.speech.engine import TRAITS
from podcast.speech.settings import SpeechSettings
from research.settings import ResearchSettings


def privacy_note(page: Page, model: str | None) -> str:
    site, sentence = page.studio.site, page.t["leaving"]
    chat, research = ChatSettings.load(), ResearchSettings.load()
    model = model or next(iter(site.models()), "")
    leaving = []
    if not site.local:
        if model and not is_loopback(chat.openai_base_url):
            leaving.append(sentence["model"].format(chat.server))
        if recipient := _speech_recipient(site.tts):
            leaving.append(sentence["speech"].format(recipient))
        if providers := [sentence.get(name, name) for name in research.deercast_search if name != "none"]:
            leaving.append(sentence["search"].format(", ".join(providers)))
    engine = "local" if site.local and site.tts == "auto" else site.tts
    return page.html("privacy", model=model, engine=engine, leaving=leaving)


def _speech_recipient(engine: str) -> str:
    if engine != "openai":
        return TRAITS["edge" if engine == "auto" else engine].recipient
    settings = SpeechSettings.load()
    return "" if is_loopback(settings.speech_server()[0]) else settings.speech_host()
