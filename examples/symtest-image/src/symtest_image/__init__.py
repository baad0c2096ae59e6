"""Compares pictures pixel by pixel."""

import io
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from pathlib import Path

from PIL import Image, ImageChops, UnidentifiedImageError

from symtest import Comparator, Comparison, Context, Difference, SymtestError

MOST_NOISE = 16
"""A channel that varies by more, of 255, shows another picture."""


@dataclass(frozen=True, kw_only=True)
class Images(Comparator):
    requires_api = 2
    compares_lines = False

    tolerance: int = 0
    max_pixels: int = 0

    def __post_init__(self) -> None:
        if not 0 <= self.tolerance < 255 or self.max_pixels < 0:
            raise SymtestError("tolerance is from 0 to 254, and max_pixels from 0")

    def compare(self, baseline: Path, actual: Path, context: Context) -> Comparison:
        old, new = _read(baseline), _read(actual)
        if old.size != new.size:
            return Comparison((Difference("size", old.size, new.size),))
        error = _error(old, new)
        wrong = error.point([255 * (level > self.tolerance) for level in range(256)])
        if (count := wrong.histogram()[255]) <= self.max_pixels:
            return Comparison()
        context.attach(f"differences in {actual.name}", _picture(old, wrong), "image/png")
        y, x = divmod(wrong.tobytes().index(255), old.width)
        first = Difference(f"pixel {x},{y}", old.getpixel((x, y)), new.getpixel((x, y)))
        return Comparison(
            (first,), count, f"{count:,} pixels differ, by up to {error.getextrema()[1]}"
        )

    def exaggerate(self, source: Path, target: Path, context: Context) -> str:
        if not self.tolerance and not self.max_pixels:
            return ""
        *colours, alpha = _read(source).split()
        shifted = [band.point([(level + 128) % 256 for level in range(256)]) for band in colours]
        Image.merge("RGBA", [*shifted, alpha]).save(target, "PNG")
        return "every colour is off by half its range"

    def cure_noise(self, samples: Sequence[Path], context: Context) -> dict[str, int]:
        first, *others = map(_read, samples)
        if any(other.size != first.size for other in others):
            raise SymtestError("the picture's size varies")
        spread = max(max(_error(first, other).tobytes()) for other in others)
        if spread > MOST_NOISE:
            raise SymtestError(f"a pixel varies by {spread} of 255, which is more than noise")
        # A later run may be as far off on the other side.
        return {"tolerance": 2 * spread} if 2 * spread > self.tolerance else {}


def _error(old: Image.Image, new: Image.Image) -> Image.Image:
    """For each pixel, the largest difference in any channel."""
    return reduce(ImageChops.lighter, ImageChops.difference(old, new).split())


def _read(path: Path) -> Image.Image:
    try:
        with Image.open(path) as image:
            # Converting these would throw differences away.
            if image.mode.startswith(("I", "F")) or getattr(image, "is_animated", False):
                raise SymtestError(f"{path} is animated or has over 8 bits per channel")
            return image.convert("RGBA")
    except (UnidentifiedImageError, Image.DecompressionBombError) as error:
        raise SymtestError(str(error)) from None


def _picture(baseline: Image.Image, wrong: Image.Image) -> bytes:
    """The baseline in pale grey, with the wrong pixels in red."""
    picture = baseline.convert("L").point([170 + level // 3 for level in range(256)]).convert("RGB")
    picture.paste("red", mask=wrong)
    picture.save(data := io.BytesIO(), "PNG")
    return data.getvalue()
