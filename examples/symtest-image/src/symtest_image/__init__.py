"""Compares pictures pixel by pixel."""

import io
from dataclasses import dataclass
from functools import reduce
from pathlib import Path

from PIL import Image, ImageChops, UnidentifiedImageError

from symtest import Comparator, Comparison, Context, Difference, SymtestError


@dataclass(frozen=True, kw_only=True)
class Images(Comparator):
    requires_api = 1

    tolerance: int = 0
    max_pixels: int = 0

    def __post_init__(self) -> None:
        if not 0 <= self.tolerance < 255 or self.max_pixels < 0:
            raise SymtestError("tolerance is from 0 to 254, and max_pixels from 0")

    def compare(self, baseline: Path, actual: Path, context: Context) -> Comparison:
        old, new = _read(baseline), _read(actual)
        if old.size != new.size:
            return Comparison((Difference("size", old.size, new.size),))
        error = reduce(ImageChops.lighter, ImageChops.difference(old, new).split())
        wrong = error.point([255 * (level > self.tolerance) for level in range(256)])
        if (count := wrong.histogram()[255]) <= self.max_pixels:
            return Comparison()
        context.attach(f"differences in {actual.name}", _picture(old, wrong), "image/png")
        y, x = divmod(wrong.tobytes().index(255), old.width)
        first = Difference(f"pixel {x},{y}", old.getpixel((x, y)), new.getpixel((x, y)))
        return Comparison(
            (first,), count, f"{count:,} pixels differ, by up to {error.getextrema()[1]}"
        )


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
