"""Draws a terminal capture as a picture: tmux capture-pane -e -p -N | capture_to_png.py OUT.png COLUMNS [light]"""

import sys

import pyte
from PIL import Image, ImageDraw, ImageFont

SIZE, CELL, ROW, MARGIN = 20, 12, 24, 12
PALETTE = {
    "black": "1d1f21", "red": "cd3131", "green": "0d9a5f", "brown": "b58900",
    "blue": "2472c8", "magenta": "bc3fbc", "cyan": "11a8cd", "white": "e5e5e5",
    "brightblack": "666666", "brightred": "f14c4c", "brightgreen": "23d18b", "brightbrown": "f5f543",
    "brightblue": "3b8eea", "brightmagenta": "d670d6", "brightcyan": "29b8db", "brightwhite": "ffffff",
}  # fmt: skip


def font(bold: bool, italic: bool) -> ImageFont.FreeTypeFont:
    style = ("Bold" if bold else "") + ("Oblique" if italic else "")
    return ImageFont.truetype(f"DejaVuSansMono{'-' if style else ''}{style}.ttf", SIZE)


def main() -> None:
    out, columns, light = sys.argv[1], int(sys.argv[2]), sys.argv[3:] == ["light"]
    ink, paper = ("232933", "fdfdfb") if light else ("d3d9e3", "14171f")
    lines = sys.stdin.read().removesuffix("\n").split("\n")
    screen = pyte.Screen(columns, len(lines))
    # pyte has no faint attribute, so blink, which nothing here uses, stands in for it.
    pyte.graphics.TEXT[2] = "+blink"
    pyte.Stream(screen).feed("\r\n".join(lines))

    fonts = {(bold, italic): font(bold, italic) for bold in (False, True) for italic in (False, True)}
    image = Image.new("RGB", (columns * CELL + 2 * MARGIN, len(lines) * ROW + 2 * MARGIN), f"#{paper}")
    draw = ImageDraw.Draw(image)
    for y in range(len(lines)):
        for x in range(columns):
            cell = screen.buffer[y][x]
            fg = ("888888" if cell.blink else ink) if cell.fg == "default" else PALETTE.get(cell.fg, cell.fg)
            bg = paper if cell.bg == "default" else PALETTE.get(cell.bg, cell.bg)
            fg, bg = (bg, fg) if cell.reverse else (fg, bg)
            left, top = MARGIN + x * CELL, MARGIN + y * ROW
            draw.rectangle((left, top, left + CELL - 1, top + ROW - 1), f"#{bg}")
            draw.text((left, top), cell.data, f"#{fg}", fonts[cell.bold, cell.italics])
            if cell.underscore:
                draw.line((left, top + ROW - 2, left + CELL, top + ROW - 2), f"#{fg}")
    image.save(out, optimize=True)


main()
