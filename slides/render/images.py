"""A figure's file, made into something that every viewer shows."""

import io
from dataclasses import dataclass
from pathlib import Path

from PIL import ExifTags, Image, ImageOps

LONGEST_SIDE = 2_400


@dataclass(frozen=True)
class Bitmap:
    data: bytes
    width: int
    height: int


def read_bitmap(path: Path) -> Bitmap | None:
    """A PNG or JPEG that is upright and opaque. None for what Pillow cannot read, such as SVG."""
    try:
        data = path.read_bytes()
        image = Image.open(io.BytesIO(data))
        image.load()
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        return None
    upright = image.getexif().get(ExifTags.Base.Orientation, 1) == 1
    plain = image.format in ("PNG", "JPEG") and image.mode in ("RGB", "L", "P") and not image.has_transparency_data
    if plain and upright and max(image.size) <= 2 * LONGEST_SIDE:
        return Bitmap(data, *image.size)
    picture = ImageOps.exif_transpose(image).convert("RGBA")
    picture.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    # Figures are drawn for white paper: black lines on nothing would vanish in a dark theme.
    flat = Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture).convert("RGB")
    converted = io.BytesIO()
    flat.save(converted, "JPEG" if image.format == "JPEG" else "PNG", quality=90)
    return Bitmap(converted.getvalue(), *flat.size)
