"""One handwriting, as pen paths: the baseline is y = 0, small letters reach 10, tall ones 18."""

import numpy as np

from .pen import Sheet, strokes

SLANT = 0.16
WORD_SPACE = 6.0

BOWL = "7,8.8 4.6,10 1.4,8 0,3.6 1.8,0.2 4.9,1.8 7.2,6.4"
ARCH = "0.2,3.5 2,8 4.8,10 6.8,8 6.9,3.5 7.2,0.6 8.4,0.1"
CUP = "0.3,10 0,5 0.6,1.3 2.6,0.2 5.2,2.4 7,7"

LETTERS = {
    "a": BOWL + "; 7.4,9.8 7.2,4.5 7.8,1 9.6,0.3",
    "b": "0.4,18 0.1,9 0,0.6; 0.2,5 2.2,8.6 5,9.9 7.4,7.2 6.6,2.6 3.4,0 0.2,1",
    "c": "6.6,8.6 4.6,10 1.4,8.2 0,3.8 1.6,0.5 4.4,0.2 7,1.9",
    "d": BOWL + "; 7.7,18 7.2,6 7.7,1.2 9.5,0.3",
    "e": "0.3,4.4 3.8,4.8 6.6,6.8 6.4,9.3 3.8,10 1,7.8 0,3.8 1.6,0.5 4.6,0.1 7.4,1.9",
    "f": "7,16.6 5.2,18 3,16.2 2.4,10 2.3,2 1.8,-4; -0.4,9.3 3,9.5 6.2,10",
    "g": BOWL + "; 7.4,9.8 7.3,2 6.8,-4 4.4,-7.4 1.6,-7.2 0.2,-5.2",
    "h": "0.4,18 0.1,9 0,0;" + ARCH,
    "i": "0.3,10 0,4.5 0.5,1 2.3,0.3; 0.2,14.6 0.7,14.8 0.4,15.2 0.2,14.6",
    "k": "0.4,18 0.1,9 0,0; 6.4,10.4 3.6,7 0.4,4.8; 2.4,6 4.6,2.4 7.4,0",
    "l": "0.6,18 0.1,10 0,4 0.7,0.8 2.6,0.3",
    "m": "0,10 0.1,5 0,0; 0.2,4 1.8,8.2 4,10 5.7,8 5.8,0.3;"
    "5.9,4 7.6,8.2 9.9,10 11.6,8 11.7,3.5 12,0.6 13.1,0.1",
    "n": "0,10 0.1,5 0,0;" + ARCH,
    "o": "4,10 1,8 0,3.8 1.4,0.5 4.2,0.2 6.9,2.9 7.4,7 6.2,9.4 4,10",
    "p": "0.2,10 0.1,1 0,-7.5; 0.2,5 2.2,8.6 5,9.9 7.4,7.2 6.6,2.6 3.6,0.1 0.3,1",
    "r": "0,10 0.2,5 0.1,0; 0.3,4 1.8,8 4,10 6,9.4",
    "s": "6,8.9 4,10.1 1.4,9.3 0.9,7 3.2,5.1 5.7,3.2 5.3,0.8 2.5,-0.1 -0.2,1.2",
    "t": "2.4,15.5 2,8 2,3 3.2,0.3 6,1; -0.4,9.6 3,9.8 6,10.2",
    "u": CUP + "; 7.2,10 7,4.5 7.6,1 9.3,0.3",
    "v": "0,10 1.6,5.4 3.2,0 | 3.2,0 5.8,5 7.2,10.3",
    "w": "0,10 0.7,4.6 2.2,0 | 2.2,0 4.1,4 5.4,8.4 | 5.4,8.4 6.4,4 8,0 | 8,0 10.3,5 11,10.3",
    "x": "0,10 3.3,5 7,0; 6.9,10.2 3.4,5.2 -0.2,0",
    "y": CUP + "; 7.3,10 7.2,2 6.6,-4 4.2,-7.4 1.2,-7.3 -0.6,-5.2",
    "B": "1.3,17.2 1.1,9 0.7,0.2; -0.8,16 2.6,17.8 6.8,17.8 8.8,15.2 7.2,11.6 3.6,9.8 |"
    "3.6,9.8 7.8,9.2 10.2,6 9,2 5,0 1,0.5",
    "G": "10.6,15.8 7.8,18 3.4,16.2 0.4,10.4 0.5,3.8 3.8,0.1 8.2,1.4 10.8,7.4;"
    "5.6,7.4 8.6,7.8 11.2,8 | 11.2,8 11.1,4 11,-0.4",
    "I": "4.2,17.6 4.1,9 3.9,0.3; 0,17.4 4,17.7 8.2,18.1; -0.2,0 4,0.3 8.2,0.3",
    "M": "0,0 0.9,9 1.5,18 | 1.5,18 4,11.4 6.8,5.4 | 6.8,5.4 9.6,12 12,18.2 |12,18.2 12.4,9 13.3,0",
    "T": "5.6,17.4 5.4,9 5.2,0; -0.4,17 5,17.6 11.4,18.2",
    "'": "0.4,18.2 0.5,16 -0.6,13.4",
    ",": "0.8,0.8 0.6,-1 -0.4,-2.8",
    ".": "0.2,0.1 0.7,0.3 0.4,0.7 0.2,0.1",
}


def write(text: str, gap: float, seed: int = 0) -> list[np.ndarray]:
    """The strokes of one line of text, with y running down. No two letters are quite alike."""
    rng = np.random.default_rng(seed)
    curves, cursor = [], 0.0
    for character in text:
        if character == " ":
            cursor += WORD_SPACE
            continue
        size, slant, rise = rng.normal([1, SLANT, 0], [0.02, 0.02, 0.25])
        letter = [size * curve for curve in strokes(LETTERS[character])]
        for x, y in (curve.T for curve in letter):
            curves.append(np.column_stack([cursor + x + slant * y, -y - rise]))
        cursor += max(curve[:, 0].max() for curve in letter) + gap
    return curves


def word(text: str, seed: int, width: int = 177, height: int = 88) -> Sheet:
    """One word in a thick pen, centred and as large as fits."""
    curves = write(text, gap=3.2, seed=seed)
    points = np.vstack(curves)
    low, high = points.min(axis=0), points.max(axis=0)
    page = np.array([width, height])
    scale = (page - 16) / (high - low)
    scale = np.minimum(scale, 1.2 * scale.min())  # a hand squeezes letters only so far
    sheet = Sheet(width, height, seed)
    for curve in curves:
        sheet.draw((curve - (low + high) / 2) * scale + page / 2, width=5.9)
    return sheet


def note(lines: list[str], width: int, height: int, size: float, pen: float, seed: int) -> Sheet:
    """Lines of writing, `size` pixels to the unit, that wander a little from the horizontal."""
    rng = np.random.default_rng(seed)
    sheet = Sheet(width, height, seed)
    baselines = height * np.linspace(0.2, 0.88, len(lines))
    for number, (line, baseline) in enumerate(zip(lines, baselines, strict=True)):
        left, slope = rng.normal([0.06 * width, -0.012], [0.006 * width, 0.006])
        for curve in write(line, gap=3.0, seed=seed + number):
            x, y = size * curve.T
            sheet.draw(np.column_stack([left + x, baseline + y + slope * x]), pen)
    return sheet
