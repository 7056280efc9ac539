"""Rectangles on a slide, in points."""

from dataclasses import dataclass, replace

EMU_PER_POINT = 12_700
Inset = tuple[float, float, float, float]
NO_INSET: Inset = (0, 0, 0, 0)


@dataclass(frozen=True)
class Box:
    left: float
    top: float
    width: float
    height: float

    @staticmethod
    def between(left: float, top: float, right: float, bottom: float) -> "Box":
        return Box(left, top, max(right - left, 0), max(bottom - top, 0))

    @property
    def right(self) -> float:
        return self.left + self.width

    @property
    def bottom(self) -> float:
        return self.top + self.height

    @property
    def area(self) -> float:
        return self.width * self.height

    def inset(self, left: float = 0, top: float = 0, right: float = 0, bottom: float = 0) -> "Box":
        return Box.between(self.left + left, self.top + top, self.right - right, self.bottom - bottom)

    def common(self, other: "Box") -> "Box":
        left, top = max(self.left, other.left), max(self.top, other.top)
        return Box.between(left, top, min(self.right, other.right), min(self.bottom, other.bottom))

    def around(self, other: "Box") -> "Box":
        left, top = min(self.left, other.left), min(self.top, other.top)
        return Box.between(left, top, max(self.right, other.right), max(self.bottom, other.bottom))

    def near(self, other: "Box", slack: float = 4) -> bool:
        return self.around(other).area - self.common(other).area <= slack * (self.width + self.height)

    def columns(self, count: int, gap: float) -> list["Box"]:
        width = (self.width - gap * (count - 1)) / count
        return [replace(self, left=self.left + index * (width + gap), width=width) for index in range(count)]

    def rows(self, count: int, gap: float) -> list["Box"]:
        height = (self.height - gap * (count - 1)) / count
        return [replace(self, top=self.top + index * (height + gap), height=height) for index in range(count)]

    def band(self, height: float, above: float = 0.4) -> "Box":
        """A strip of at most this height, with the share `above` of the spare room over it."""
        height = min(height, self.height)
        return replace(self, top=self.top + (self.height - height) * above, height=height)

    def centred(self, width: float, height: float) -> "Box":
        return Box(self.left + (self.width - width) / 2, self.top + (self.height - height) / 2, width, height)

    def holding(self, width: float, height: float, most: float) -> "Box":
        """The largest centred box of these proportions, enlarged at most `most` times."""
        scale = min(self.width / width, self.height / height, most)
        return self.centred(width * scale, height * scale)
