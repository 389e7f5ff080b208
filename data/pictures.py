"""The pages that are not handwriting: a brush letter, small print and a line drawing."""

from pathlib import Path

import matplotlib
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from .pen import Sheet, strokes

PRINT = [
    "Small print is a hard test",
    "Its strokes are so fine that a speck",
    "of dust can pass for a full stop, and",
    "a filter that trusts the neighbours",
    "too much will quietly rub out every",
    "word that it was asked to keep.",
]

# Each brush stroke is a path, and its width at evenly spaced places along the path.
BRUSH_A = [
    ("67,15 54,44 37,80 22,107 12,114", [14, 14, 15, 16, 15, 7]),
    ("67,15 78,44 91,80 103,106 116,113", [14, 16, 18, 19, 17, 7]),
    ("20,80 42,79 74,76 109,70", [9, 14, 14, 13, 7]),
]

BOAT_OUTLINES = (
    "48,113 100,116 156,110 | 156,110 148,123 136,133 | 136,133 100,135 64,133 |"
    "64,133 55,124 48,113;"  # hull
    "103,115 103,60 103,10;"  # mast
    "97,26 80,62 52,103 | 52,103 76,102 97,106 | 97,106 95,66 97,26;"  # foresail
    "109,24 133,56 148,101 | 148,101 128,101 109,106 | 109,106 112,66 109,24;"  # mainsail
    "103,10 112,9 124,14 | 124,14 113,16 104,19"  # pennant
)
BOAT_DETAILS = (
    "112,62 123,60 134,61; 112,82 127,79 142,81;"  # seams
    "14,48 10,42 17,36 | 17,36 21,27 32,28 | 32,28 43,21 53,31 | 53,31 63,35 64,44 58,48 |"
    "58,48 36,49 14,48;"  # cloud
    "160,66 166,63 172,68 | 172,68 177,62 184,63; 192,80 197,77 202,82 | 202,82 207,77 213,78;"
    "8,107 24,107 41,107; 164,107 198,107 232,107;"  # horizon
    "180,106 191,97 203,99 213,94 228,106"  # island
)


def letter_a() -> Sheet:
    """A capital A in three strokes of a loaded brush."""
    sheet = Sheet(128, 128)
    for path, widths in BRUSH_A:
        (curve,) = strokes(path)
        places = np.linspace(0, len(widths) - 1, len(curve))
        sheet.stamp(curve, np.interp(places, np.arange(len(widths)), widths))
    return sheet


def thin_print() -> np.ndarray:
    """A bold heading and five lines of 12-pixel type, True where there is ink."""
    fonts = Path(matplotlib.get_data_path(), "fonts", "ttf")
    page = Image.new("1", (240, 120))
    for number, line in enumerate(PRINT):
        font = fonts / ("DejaVuSans.ttf" if number else "DejaVuSans-Bold.ttf")
        face = ImageFont.truetype(font, 12, layout_engine=ImageFont.Layout.BASIC)
        ImageDraw.Draw(page).text((8, 7 + 18 * number), line, font=face, fill=1)
    return np.asarray(page)


def line_art() -> Sheet:
    """A sailing boat under the sun."""
    sheet = Sheet(240, 160)
    for curve in strokes(BOAT_OUTLINES):
        sheet.draw(curve, 2.9, flex=0.04, taper=0)
    for curve in strokes(BOAT_DETAILS):
        sheet.draw(curve, 2.2, flex=0.04, taper=0)

    sun = np.array([203, 32])
    angles = np.linspace(0, 2 * np.pi, 360, endpoint=False)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    sheet.draw(sun + 12 * circle, 2.7, flex=0, taper=0)
    for ray in circle[15::30]:
        sheet.draw(sun + np.linspace(18, 25, 30)[:, None] * ray, 2.3, flex=0, taper=0)

    for left, right, level in [(8, 46, 124), (166, 232, 122), (14, 136, 147), (152, 226, 140)]:
        x = np.linspace(left, right, 600)
        crests = 4.5 * np.abs(np.sin((x - left) * np.pi / 16 + np.pi / 2))
        sheet.draw(np.column_stack([x, level + crests]), 2.3, flex=0, taper=0)
    return sheet
