"""Colours as references to the theme, and the choice of those that can be read on a given background."""

import colorsys
from dataclasses import dataclass, replace

Rgb = tuple[float, float, float]
TEXT_CONTRAST = 4.5
# Enough to tell a bar from the paper.
VISIBLE_CONTRAST = 1.4
NEUTRALS = ("tx1", "bg1", "tx2", "bg2")
ACCENTS = tuple(f"accent{number}" for number in range(1, 7))


@dataclass(frozen=True)
class Colour:
    """A theme colour. `brightness` runs from -1 (black) to 1 (white), as in PowerPoint's colour picker."""

    name: str
    brightness: float = 0
    opacity: float = 1


@dataclass(frozen=True)
class Palette:
    text: Colour
    muted: Colour
    # Both can be read as text, on the background and on a panel.
    accent: Colour
    second: Colour
    on_accent: Colour
    second_fill: Colour
    on_second: Colour
    panel: Colour
    rule: Colour
    # The bars that a chart is not about.
    quiet: Colour
    series: tuple[Colour, ...]


def relit(rgb: Rgb, scale: float, offset: float) -> Rgb:
    hue, lightness, saturation = colorsys.rgb_to_hls(*rgb)
    return colorsys.hls_to_rgb(hue, min(max(lightness * scale + offset, 0), 1), saturation)


def blend(under: Rgb, over: Rgb, opacity: float) -> Rgb:
    red, green, blue = (low + (high - low) * opacity for low, high in zip(under, over, strict=True))
    return red, green, blue


def luminance(rgb: Rgb) -> float:
    red, green, blue = (part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4 for part in rgb)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def contrast(first: Rgb, second: Rgb) -> float:
    low, high = sorted((luminance(first), luminance(second)))
    return (high + 0.05) / (low + 0.05)


@dataclass(frozen=True)
class Scheme:
    """The theme's colours by name, as one layout maps them."""

    colours: dict[str, Rgb]

    def rgb(self, colour: Colour) -> Rgb:
        return relit(self.colours[colour.name], 1 - abs(colour.brightness), max(colour.brightness, 0))

    def ink(self, background: Rgb) -> Colour:
        """The theme's text colour where it can be read, or else its neutral that reads best."""
        usual = Colour("tx1")
        if contrast(self.rgb(usual), background) >= 7:
            return usual
        best = max(map(Colour, NEUTRALS), key=lambda colour: contrast(self.rgb(colour), background))
        return self.readable(best, background)

    def readable(self, colour: Colour, *backgrounds: Rgb, least: float = TEXT_CONTRAST) -> Colour:
        """The colour, made as little lighter or darker as will let it be read."""
        direction = 1 if contrast((1, 1, 1), backgrounds[0]) > contrast((0, 0, 0), backgrounds[0]) else -1
        for step in range(21):
            shade = replace(colour, brightness=direction * step / 20)
            if all(contrast(self.rgb(shade), background) >= least for background in backgrounds):
                break
        return shade

    def palette(self, background: Rgb) -> Palette:
        text = self.ink(background)
        panel = self._panel(background, text)
        grounds = background, blend(background, self.rgb(panel), panel.opacity)
        accents = sorted(map(Colour, ACCENTS), key=lambda c: contrast(self.rgb(c), background) < VISIBLE_CONTRAST)
        lead, other = accents[:2]
        # A light accent must be darkened to be read, and turns muddy; a strong second one is the better lead.
        weak = contrast(self.rgb(lead), background) < 3.6 < contrast(self.rgb(other), background)
        if weak and colorsys.rgb_to_hls(*self.rgb(other))[2] > 0.3:
            lead, other = other, lead
        accent, second = self.readable(lead, *grounds), self.readable(other, *grounds)
        series = [self.readable(accents[0], background, least=3)]
        series += [self.readable(colour, background, least=VISIBLE_CONTRAST) for colour in accents[1:]]
        towards_paper = 1 if luminance(self.rgb(text)) < luminance(background) else -1
        softer = [replace(text, brightness=towards_paper * step) for step in (0.3, 0.2, 0.1)]
        readable = (c for c in softer if all(contrast(self.rgb(c), ground) >= 5 for ground in grounds))
        return Palette(
            text=text,
            muted=next(readable, text),
            accent=accent,
            second=second,
            on_accent=self.ink(self.rgb(accent)),
            second_fill=other,
            on_second=self.ink(self.rgb(other)),
            panel=panel,
            rule=replace(text, opacity=0.18),
            quiet=self._quiet(background, text),
            series=tuple(series),
        )

    def _quiet(self, background: Rgb, text: Colour) -> Colour:
        """A grey that can just be seen. It is opaque, as LibreOffice would lend its opacity to the bar in colour."""
        shades = (Colour(name, step / 20) for name in NEUTRALS + ACCENTS for step in range(-18, 19))
        faint = [shade for shade in shades if 1.8 < contrast(self.rgb(shade), background) < 2.6]
        return min(faint, key=lambda shade: max(self.rgb(shade)) - min(self.rgb(shade)), default=text)

    def _panel(self, background: Rgb, text: Colour) -> Colour:
        """A surface just apart from the background."""
        for colour in (Colour("bg2"), Colour("bg1", -0.05), Colour("bg1", 0.1)):
            apart = contrast(self.rgb(colour), background)
            if (
                1.04 < apart < (1.15 if luminance(background) > 0.5 else 1.35)
                and contrast(self.rgb(colour), self.rgb(text)) >= 7
            ):
                return colour
        # On a picture or a colour from outside the theme: a veil that can only help the text.
        return replace(self.ink(self.rgb(text)), opacity=0.35)
