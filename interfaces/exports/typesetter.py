"""Text on a PDF page in embedded fonts, with no character dropped."""

import unicodedata
from functools import cached_property
from itertools import groupby
from pathlib import Path

import fontconfig
from fpdf import FPDF
from fpdf.fonts import TTFFont

from .columns import harmless

_SHIPPED = Path(__file__).with_name("fonts")
#: The system's font for Chinese, Japanese and Korean. The SC face has the characters of all three.
CJK_FONT = ":family=Noto Sans CJK SC:style=Regular"


class Typesetter:
    """Widths are in ems, so that they hold at any size."""

    def __init__(self, pdf: FPDF) -> None:
        self._pdf = pdf
        self._widths: dict[bool, dict[str, float]] = {False: {}, True: {}}
        #: Whether any character had to be written as its number.
        self.any_missing = False
        self._sans = {
            False: self._add("sans", _SHIPPED / "NotoSans-Regular.ttf"),
            True: self._add("sans-bold", _SHIPPED / "NotoSans-Bold.ttf"),
        }

    def _add(self, name: str, path: Path, face: int = 0) -> TTFFont:
        self._pdf.add_font(name, fname=path, collection_font_number=face)
        font = self._pdf.fonts[name]
        if not isinstance(font, TTFFont):
            raise TypeError(f"{name} is the name of a built-in font")
        # The subsetter would drop this table of hinting notes with a warning on standard error.
        if "TTFA" in font.ttfont:
            del font.ttfont["TTFA"]
        return font

    @cached_property
    def _cjk(self) -> TTFFont:
        """Loaded only when needed, as it is slow. If it is not installed, Noto Sans stands in."""
        for found in fontconfig.list(CJK_FONT, select=("file", "index")):
            return self._add("cjk", Path(found["file"]), found["index"])
        return self._sans[False]

    def _font(self, character: str, bold: bool) -> TTFFont:
        return self._sans[bold] if ord(character) in self._sans[bold].cmap else self._cjk

    def printable(self, text: str) -> str:
        """One line, with ``[U+0645]`` for a character that no font has."""
        if text.isascii() and text.isprintable():
            return text
        characters = []
        for character in unicodedata.normalize("NFC", harmless(text)):
            known = ord(character) in self._font(character, False).cmap
            characters.append(character if known else f"[U+{ord(character):04X}]")
            self.any_missing |= not known
        return "".join(characters)

    def width(self, text: str, bold: bool = False) -> float:
        widths = self._widths[bold]
        for character in set(text).difference(widths):
            widths[character] = self._font(character, bold).cw[ord(character)] / 1000
        return sum(map(widths.__getitem__, text))

    def wrap(self, text: str, room: float, bold: bool = False) -> list[str]:
        """Lines that break at spaces, and inside a word only if it is too long for a line."""
        room += 1e-6
        if self.width(text, bold) <= room:
            return [text]
        lines = [""]
        for word in text.split():
            if lines[-1] and self.width(f"{lines[-1]} {word}", bold) <= room:
                lines[-1] += f" {word}"
                continue
            if lines[-1]:
                lines.append("")
            for character in word:
                if lines[-1] and self.width(lines[-1] + character, bold) > room:
                    lines.append("")
                lines[-1] += character
        return lines

    def draw(self, x: float, y: float, text: str, size: float, bold: bool = False) -> None:
        runs = [(self._sans[bold].fontkey, text)]
        if not text.isascii():
            by_font = groupby(text, lambda character: self._font(character, bold).fontkey)
            runs = [(font, "".join(run)) for font, run in by_font]
        for font, run in runs:
            if (self._pdf.font_family, self._pdf.font_size_pt) != (font, size):
                self._pdf.set_font(font, size=size)
            self._pdf.text(x, y, run)
            if len(runs) > 1:
                x += self.width(run, bold) * size
