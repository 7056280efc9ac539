"""Which results to read first. The engine's order counts, and so does who published the page."""

import re

from research.sources.source import Hit

OFFICIAL = re.compile(r"\.(?:gov|edu|int|mil)$|\.(?:gov|gouv|gob|go|edu|ac)\.[a-z]{2}$")
TRUSTED = {
    "acm.org", "apnews.com", "arxiv.org", "doi.org", "europa.eu", "iea.org", "ieee.org", "imf.org", "nature.com",
    "oecd.org", "reuters.com", "science.org", "un.org", "worldbank.org",
}  # fmt: skip
# Anyone can post here, or there is no text to read.
USER_POSTED = {
    "baijiahao.baidu.com", "bilibili.com", "douyin.com", "facebook.com", "instagram.com", "linkedin.com",
    "medium.com", "pinterest.com", "quora.com", "reddit.com", "tieba.baidu.com", "tiktok.com", "twitter.com",
    "weibo.com", "x.com", "youtube.com", "zhidao.baidu.com", "zhihu.com",
}  # fmt: skip
PLACES = 3


def host_of(location: str) -> str:
    found = re.match(r"https?://(?:[^/@]*@)?(?:www\.)?([^/:?]+)", location.lower())
    return found[1] if found else ""


def by_authority(hits: list[Hit]) -> list[Hit]:
    """The hits with official and scholarly ones moved a few places up, and social media as many down."""
    places = sorted(range(len(hits)), key=lambda place: place - PLACES * _standing(hits[place].origin.location))
    return [hits[place] for place in places]


def _standing(location: str) -> int:
    labels = host_of(location).split(".")
    domains = {".".join(labels[start:]) for start in range(len(labels))}
    if domains & TRUSTED or OFFICIAL.search("." + host_of(location)):
        return 1
    return -1 if domains & USER_POSTED else 0
