"""Grey pictures with known ink, for fitting `binarise`: real pages spoiled, and made-up ones."""

import io

import numpy as np
from numpy.random import Generator
from PIL import Image, ImageDraw, ImageFont
from scipy import ndimage

from mrf_lesson.images.windows import brightest, closing

from .synthetic_pages import FONT_FOLDER, LETTERS, TRAINING_FONTS, diagram, scribble

Pair = tuple[np.ndarray, np.ndarray]  # the greys, from 0 to 1, and where the ink is


def spoiled_page(rng: Generator, pages: list[Pair]) -> Pair:
    """Part of a real page at another size and contrast, often with more damage than it had."""
    zoom = rng.choice([1, between(rng, 0.6, 1.6), between(rng, 0.4, 4)], p=[0.45, 0.35, 0.2])
    zoom = between(rng, 2, 6) if rng.random() < 0.14 else zoom
    grey, ink = _part(rng, pages, zoom)
    grey = (grey / np.quantile(grey, 0.95)) ** between(rng, 0.6, 1.7)
    if rng.random() < 0.3:  # writing on the back
        back, _ = _part(rng, pages, zoom * between(rng, 0.8, 1.25))
        back = _wrapped((1 - back / np.median(back)).clip(0), grey.shape)[:, ::-1]
        depth = 1 - np.median(grey[ink]) / np.median(grey) if ink.any() else 0.3
        back *= rng.uniform(0.15, 0.6) * depth / max(np.quantile(back, 0.98), 0.1)
        back *= (1 + 0.3 * clouds(rng, grey.shape, between(rng, 8, 150))).clip(0)
        grey *= 1 - ndimage.gaussian_filter(back, zoom * rng.uniform(0.7, 2.5)).clip(0, 0.7)
    if rng.random() < 0.25:  # ink that fades here and there
        fade = rng.uniform(0.3, 0.7) * _patches(rng, grey.shape, between(rng, 0.7, 4))
        grey += fade * (closing(grey, round(12 * zoom)) - grey)
    if rng.random() < 0.25:
        grey *= _stains(rng, grey.shape)
    elif rng.random() < 0.2:
        grey *= _soaked(rng, ink)
    if rng.random() < 0.15:
        grey, ink = _on_a_desk(rng, grey, ink)
    if rng.random() < 0.25:
        grey *= _light(rng, grey.shape)
    # Its labels are a little bolder than made-up ones, so it should go on looking like a scan.
    noise = between(rng, 0.003, 0.03) * (rng.random() < 0.15)
    return _camera(rng, grey, 0, noise, jpeg=0.06), ink


def made_up_page(rng: Generator) -> Pair:
    """Marks, paper, desk, light and camera, each drawn at random, so that any mix can turn up."""
    kind = rng.choice(["writing", "a few words", "shapes", "blank"], p=[0.46, 0.14, 0.18, 0.22])
    largest = rng.choice([250, 700, 1000 if kind == "writing" else 1500], p=[0.18, 0.75, 0.07])
    shape = round(between(rng, largest / 4, largest)), round(between(rng, largest / 3, largest))
    size = min(between(rng, 12, rng.choice([45, 110])), min(shape) / 1.5)
    depth = rng.uniform(0.5, 0.97) if rng.random() < 0.75 else between(rng, 0.14, 0.5)
    written, blur = kind in ("writing", "a few words"), rng.uniform(0.3, 1.1)
    if written:
        cover, darkness = _marks(rng, shape, size, depth, sparse=kind == "a few words")
        blur = between(rng, 0.3, max(size / 22, 1))
    else:
        cover, depth = np.zeros(shape, np.float32), max(depth, rng.uniform(0.3, 0.5))
        darkness = np.full(shape, depth, np.float32)
        while kind == "shapes" and not 0.003 < cover.mean() < 0.8:  # some paper must show
            cover, blur = _shapes(rng, shape, depth, rng.uniform(0.2, 0.9))
    ink, faintest = cover > 0.5, float(darkness.min())

    if ink.any() and faintest == darkness.max() and rng.random() < 0.14:  # drowned in noise
        noise = depth * between(rng, 0.1, min(0.2 + size / 70, 1) if written else 0.4)
        grey = 1 - darkness * ink + noise * rng.standard_normal(shape, "f")
        grey = (grey - grey.min()) / np.ptp(grey) if rng.random() < 0.5 else grey * 0.8
        return _enlarged(rng, _camera(rng, grey, 0, 0), ink)

    if rng.random() < 0.4:  # ink that varies
        vary = rng.uniform(0, 0.13 if written else 0.07)
        darkness *= 1 + vary * clouds(rng, shape, between(rng, 8, 100))
    grey = 1 - cover * darkness.clip(0, 0.98)
    if rng.random() < 0.8:
        grey *= _paper(rng, cover * written, size, faintest, blur)
    if kind == "blank" and rng.random() < 0.4:
        grey *= _stains(rng, shape, 0.3, sharpest=3)
    elif written and ink.mean() < 0.2 and faintest > 0.4 and rng.random() < 0.2:
        grey *= _soaked(rng, ink)
    elif written and rng.random() < 0.4:
        grey *= _stains(rng, shape, min(depth * 0.8, 0.45), sharpest=2)
    elif kind == "shapes" and rng.random() < 0.12:
        grey *= _stains(rng, shape, min(depth * 0.4, 0.25), sharpest=2.5)
    if written and ink.any() and rng.random() < 0.3:
        grey, ink = _on_a_desk(rng, grey, ink)
    light = np.ones_like(grey)
    if rng.random() < {"blank": 0.8, "shapes": 0.25 * (depth > 0.55)}.get(kind, 0.55):
        light = _light(rng, grey.shape, deepest=0.45 if kind == "shapes" else 0.75)
    if rng.random() < 0.4:
        light *= 1 + rng.uniform(0, 0.04) * clouds(rng, grey.shape, 300)
    most = min(0.16 * faintest * light.min(), 0.05) if ink.any() else 0.07
    noise = between(rng, max(most / 10, 0.002), max(most, 0.006)) * (rng.random() < 0.88)
    blur *= blur > 1.1 or rng.random() < 0.85
    grey = _camera(rng, grey * light, blur, noise)
    return _enlarged(rng, grey, ink) if written else (grey, ink)


def printed_page(rng: Generator) -> Pair:
    """Plain print, often under a banner, in a JPEG: what people bring most often."""
    shape = round(between(rng, 110, 520)), round(between(rng, 180, 700))
    cover = (_print(rng, shape, between(rng, 14, 40)) > 0.5).astype(np.float32)
    darkness = np.full(shape, rng.uniform(0.5, 0.92), np.float32)
    if rng.random() < 0.5:
        _add_banner(rng, cover, darkness, _band(rng, shape, between(rng, 0.12, 0.4), upright=True))
    else:
        darkness *= 1 + rng.uniform(0, 0.13) * clouds(rng, shape, between(rng, 8, 60))
    grey, ink, blur = 1 - cover * darkness.clip(0, 0.98), cover > 0.5, rng.uniform(0.5, 0.95)
    if rng.random() < 0.6:
        grey *= _paper(rng, cover, 25, 0.5, blur) * _stains(rng, shape, 0.3, sharpest=2)
        grey *= _light(rng, shape, deepest=0.5)
    if rng.random() < 0.2:
        grey, ink = _on_a_desk(rng, grey, ink)
    return _camera(rng, grey, blur, between(rng, 0.007, 0.025), jpeg=0.55), ink


def between(rng: Generator, low: float, high: float) -> float:
    """A random size, as likely to be twice as large as half as large."""
    return float(low * (high / low) ** rng.random())


def clouds(rng: Generator, shape: tuple, size: float, stretch: float = 1) -> np.ndarray:
    """A smooth random field of spread about 1, with features about `size` across."""
    coarse = rng.normal(size=(int(shape[0] / size) + 2, int(shape[1] / size / stretch) + 2))
    picture = Image.fromarray(coarse.astype(np.float32))
    return np.array(picture.resize(shape[::-1], Image.Resampling.BICUBIC))


def _part(rng: Generator, pages: list[Pair], zoom: float) -> Pair:
    grey, ink = pages[rng.integers(len(pages))]
    sides = [min(side, round(rng.uniform(450, 900) / zoom**0.7)) for side in grey.shape]
    top, left = (
        rng.integers(whole - side + 1) for whole, side in zip(ink.shape, sides, strict=True)
    )
    size = round(sides[1] * zoom), round(sides[0] * zoom)
    turns, way = rng.choice(4, p=[0.55, 0.1, 0.25, 0.1]), rng.choice([1, -1])

    def cut(picture: np.ndarray) -> np.ndarray:
        part = Image.fromarray(picture[top : top + sides[0], left : left + sides[1]].astype("f"))
        return np.rot90(np.array(part.resize(size, Image.Resampling.BICUBIC)), turns)[::way]

    return cut(grey).clip(0, 1), cut(ink) > 0.5


def _wrapped(picture: np.ndarray, shape: tuple) -> np.ndarray:
    return picture.take(range(shape[0]), 0, mode="wrap").take(range(shape[1]), 1, mode="wrap")


def _marks(rng: Generator, shape: tuple, size: float, depth: float, sparse: bool) -> Pair:
    """How much of each pixel the writing covers, and how dark its ink is there."""
    cover, darkness = _writing(rng, shape, size), np.full(shape, depth, np.float32)
    if sparse:
        rows, columns = min(round(size * between(rng, 1.3, 4)), shape[0]), shape[1]
        words = _print(rng, (rows, round(min(between(rng, 3 * size, 3 * columns), columns))), size)
        top, left = rng.integers(np.subtract(shape, words.shape) + 1)
        cover[:] = 0
        cover[top : top + rows, left : left + words.shape[1]] = words > 0.5
    if depth > 0.4 and rng.random() < 0.4:  # pencil beside the pen
        faint = _writing(rng, shape, max(size * between(rng, 0.7, 1.5), 14))
        region = _band(rng, shape, rng.uniform(0.05, 0.65))
        if rng.random() < 0.1:  # or between its lines
            region = brightest(cover, rng.integers(3, 8)) == 0
        cover[region], darkness[region] = faint[region], rng.uniform(0.16, 0.65 * depth)
    if rng.random() < 0.2:
        solid = _shape(rng, shape, within=True)
        cover[brightest(solid, rng.integers(20)) > 0] = 0
        cover, darkness[solid > 0] = np.maximum(cover, solid), max(depth, 0.45)
    if not sparse and rng.random() < 0.18:
        _add_banner(rng, cover, darkness, _band(rng, shape, between(rng, 0.08, 0.55), upright=True))
    return cover, darkness


def _shapes(rng: Generator, shape: tuple, depth: float, blur: float) -> tuple[np.ndarray, float]:
    """With no writing about, a dark area is ink if its edge is sharp, or if paper surrounds it."""
    if depth > 0.55 and rng.random() < 0.3:  # out of focus
        blur = between(rng, 1.5, min(shape) / 25)
        cover = ndimage.gaussian_filter(_shape(rng, shape, within=True, broad=True), blur)
        return cover / cover.max(), 0.5
    if rng.random() < 0.35:  # a half, a corner or stripes
        across = _slant(rng, shape, rng.choice([0, np.pi / 2, rng.uniform(0, np.pi)]))
        across = across * int(rng.choice([-1, 1])) + min(shape) * rng.uniform(-0.4, 0.4)
        across = np.sin(across / between(rng, 15, 150)) if rng.random() < 0.3 else across
        return (across > 0).astype(np.float32), blur
    cover = np.max([_shape(rng, shape, within=False) for _ in range(rng.integers(1, 4))], axis=0)
    return (1 - cover if rng.random() < 0.2 else cover), blur


def _paper(rng: Generator, cover: np.ndarray, size: float, depth: float, blur: float) -> np.ndarray:
    """Its mottle, the writing on its back, and ruled lines that are paler than any writing."""
    shape = cover.shape
    paper = 1 + min(depth, 0.5) * between(rng, 0.008, 0.06) * clouds(
        rng, shape, between(rng, 2, 12)
    )
    if rng.random() < 0.35:
        back = np.roll(cover[:, ::-1], 9, 0) * min(depth, 0.6) * rng.uniform(0.1, 0.4)
        paper *= 1 - ndimage.gaussian_filter(back, blur + rng.uniform(1, 3))
    if cover.any() and rng.random() < 0.3:
        gap, width = max(size * rng.uniform(0.9, 2.2), 16), max(size / rng.uniform(18, 40), 1)
        angle, rules = rng.normal(0, 0.025) + np.pi / 2 * (rng.random() < 0.15), 0
        for turn in (0, np.pi / 2)[: rng.choice([1, 1, 2])]:  # lined, or squared
            off_line = abs((_slant(rng, shape, angle + turn) + rng.uniform(0, gap)) % gap - gap / 2)
            rules = np.maximum(rules, np.clip(width / 2 + 0.5 - off_line, 0, 1))
        paper *= 1 - rules * min(depth * rng.uniform(0.15, 0.6), 0.27)
    return paper


def _writing(rng: Generator, shape: tuple, size: float) -> np.ndarray:
    """How much of each pixel is covered by ink."""
    kind, width = rng.random(), max(size / 8, 1.2)
    if kind < 0.6:
        cover = _print(rng, shape, size)
    elif kind < 0.86:
        cover = _wrapped(scribble(rng, width, 150 + round(size)) > 0, shape)
    elif kind < 0.96:
        cover = _wrapped(diagram(rng, width, 400) > 0, shape)
    else:  # blocks, as in a bar code
        blocks = rng.random((40, 40)) < rng.uniform(0.15, 0.55)
        cover = _wrapped(blocks.repeat(round(2 * width), 0).repeat(round(2 * width), 1), shape)
    if rng.random() < 0.45:  # margins
        cover = cover * _band(rng, shape, between(rng, 0.15, 1), upright=True)
    return (cover > 0.5 if rng.random() < 0.55 else cover).astype(np.float32)


def _print(rng: Generator, shape: tuple, size: float, heading: bool = False) -> np.ndarray:
    canvas = Image.new("L", shape[::-1])
    font = ImageFont.truetype(FONT_FOLDER / f"{rng.choice(TRAINING_FONTS)}.ttf", round(size))
    tops, length = np.arange(0, shape[0], size * rng.uniform(1.2, 2.2)), 2.2 * shape[1] / size
    left = 0.0
    if heading:
        tops = tops[: rng.choice([1, 1, 2, 5])]
        tops += max(shape[0] - tops[-1] - 1.2 * size, 0) / 2
        length, left = length * rng.uniform(0.2, 0.8), shape[1] * rng.uniform(0.02, 0.3)
    for top in tops:
        line = "T" + "".join(rng.choice(LETTERS, int(length) + 2))
        line = line.upper() if heading and rng.random() < 0.5 else line
        ImageDraw.Draw(canvas).text((left, top), line, 255, font)
    return np.asarray(canvas) / np.float32(255)


def _band(rng: Generator, shape: tuple, share: float, upright: bool = False) -> np.ndarray:
    """A strip across the picture, at its edge or not, with margins or not."""
    if not upright and rng.random() < 0.3:
        return _band(rng, shape[::-1], share, upright=True).T
    band, height = np.zeros(shape, dtype=bool), min(max(round(share * shape[0]), 24), shape[0])
    top = round(np.clip(rng.uniform(-0.4, 1.2), 0, 1) * (shape[0] - height))
    left, right = (rng.uniform(0, 0.3, 2) * shape[1] * (rng.random() < 0.5)).astype(int)
    band[top : top + height, left : shape[1] - right] = True
    return band


def _add_banner(rng: Generator, cover: np.ndarray, darkness: np.ndarray, where: np.ndarray) -> None:
    """Light writing on a dark strip."""
    shape = where.any(1).sum(), where.any(0).sum()
    letters = np.clip((shape[0] - 1) * between(rng, 0.15, 0.7), 14, 150)
    heading = _print(rng, shape, letters, heading=True)
    cover[where], darkness[where] = 1 - heading.ravel(), rng.uniform(0.45, 0.97)


def _shape(rng: Generator, shape: tuple, within: bool, broad: bool = False) -> np.ndarray:
    """A disc, a block, a polygon, a ring or bars. Unless `within`, it may run off the picture."""
    canvas, sides = Image.new("L", shape[::-1]), np.array(shape[::-1])
    radii = np.minimum(
        min(shape) * between(rng, 0.04, 0.5) * 2 ** rng.normal(0, 0.4, 2), sides / 2.1
    )
    if broad or rng.random() < 0.4:
        radii[:] = min(shape) * rng.uniform(0.12, 0.33 if broad else 0.47)
    centre = rng.uniform(radii * (1 + 0.5 * broad), sides - radii * (1 + 0.5 * broad))
    if not within and rng.random() < 0.3:
        centre, radii = rng.uniform(0, sides), radii * rng.uniform(1, 2.5)
    draw, box = ImageDraw.Draw(canvas), [*(centre - radii), *(centre + radii)]
    match rng.integers(5 if broad else 8):
        case 0 | 1:
            draw.ellipse(box, 255)
        case 2 | 3:
            draw.rectangle(box, 255)
        case 4:
            circle = (*centre, radii.min())
            draw.regular_polygon(circle, int(rng.integers(3, 7)), rng.uniform(0, 360), 255)
        case 5:
            draw.ellipse(box, None, 255, round(radii.min() * rng.uniform(0.2, 0.6)))
        case _:
            corners = rng.uniform(0.1, 0.9, (rng.integers(2, 5), 2)) * sides
            draw.line(corners.ravel().tolist(), 255, round(min(shape) * between(rng, 0.03, 0.25)))
    return np.asarray(canvas) / np.float32(255)


def _patches(rng: Generator, shape: tuple, sharpness: float) -> np.ndarray:
    field = clouds(rng, shape, between(rng, 40, 300))
    return np.clip(sharpness * (field - rng.uniform(0.2, 1.2)), 0, 1)


def _stains(rng: Generator, shape: tuple, deepest: float = 0.5, sharpest: float = 1) -> np.ndarray:
    stains = _patches(rng, shape, between(rng, 1, 30 / sharpest**2))
    if rng.random() < 0.3:  # a tide mark
        stains = 0.6 * stains + 2.4 * stains * (1 - stains)
    stains *= 1 + rng.uniform(0, 0.15) * clouds(rng, shape, between(rng, 3, 30))
    return 1 - deepest * rng.uniform(0.25, 1) * ndimage.gaussian_filter(stains, sharpest)


def _soaked(rng: Generator, ink: np.ndarray) -> np.ndarray:
    """One broad, deep stain. Only the writing on it shows that it is not a blot."""
    stain = _shape(rng, ink.shape, within=True, broad=True)
    if np.sum(ink * stain) < 0.025 * stain.sum():
        return np.ones_like(stain)
    stain = ndimage.gaussian_filter(stain, between(rng, 1, 12))
    stain *= 1 + rng.uniform(0, 0.15) * clouds(rng, ink.shape, between(rng, 20, 200))
    return 1 - rng.uniform(0.25, 0.6) * stain


def _slant(rng: Generator, shape: tuple, angle: float) -> np.ndarray:
    """Each pixel's distance from a line through the middle."""
    rows, columns = (np.arange(side, dtype=np.float32) - side / 2 for side in shape)
    return rows[:, None] * float(np.cos(angle)) + columns * float(np.sin(angle))


def _light(rng: Generator, shape: tuple, deepest: float = 0.72) -> np.ndarray:
    across = _slant(rng, shape, rng.uniform(0, 2 * np.pi)) + min(shape) * rng.uniform(-0.3, 0.3)
    softness = between(rng, 2.3, 6) if rng.random() < 0.4 else between(rng, 6, 500)
    shadow = (1 + np.tanh(across / softness)) / 2
    if rng.random() < 0.15:  # the shadow of a hand, or of a fold
        shadow = 0.55 * np.exp(-((across / between(rng, 30, 200)) ** 2))
    return 1 - rng.uniform(0.2, deepest) * shadow


def _on_a_desk(rng: Generator, grey: np.ndarray, ink: np.ndarray) -> Pair:
    """The page with wood, cloth or a scanner's lid showing on some sides. That is not ink."""
    margins = rng.uniform(0.03, 0.6, (2, 2)) * np.array(grey.shape)[:, None] * rng.uniform(0.2, 1)
    margins = (margins * (rng.random((2, 2)) < rng.choice([0.5, 1, 1]))).astype(int)
    page = np.pad(np.ones_like(grey), margins)
    grey, ink = np.pad(grey, margins, "edge"), np.pad(ink, margins)
    shape, side = grey.shape, round(np.hypot(*grey.shape))
    if rng.random() < 0.5:
        askew = Image.fromarray(page).rotate(rng.normal(0, 4), Image.Resampling.BILINEAR)
        page = np.asarray(askew)
    stretch = between(rng, 5, 200) if rng.random() < 0.8 else 1
    wood = clouds(rng, (side, side), between(rng, 1.2, 15), stretch)
    if rng.random() < 0.5:  # growth rings
        rings = np.arange(side, dtype="f")[:, None] / between(rng, 0.8, 10)
        rings = np.sin(rings + rng.uniform(0, 4) * clouds(rng, (side, side), 60, 4))
        wood = rng.uniform(0, 0.7) * wood + 1.3 * rings
    if rng.random() < 0.5:  # fibres
        fibres = clouds(rng, (side, side), between(rng, 1, 4), between(rng, 6, 60))
        wood = rng.uniform(0, 0.8) * wood + rng.uniform(0.3, 1) * fibres
    angle = rng.choice([0, 90, rng.uniform(0, 180)])
    wood = np.asarray(Image.fromarray(wood).rotate(angle, Image.Resampling.BILINEAR))
    top, left = (side - shape[0]) // 2, (side - shape[1]) // 2
    wood = wood[top : top + shape[0], left : left + shape[1]]
    desk = rng.uniform(0.08, 0.55) * (1 + rng.uniform(0, 0.4) * wood).clip(0.1)
    return page * grey + (1 - page) * desk, ink & (page > 0.5)


def _camera(
    rng: Generator, grey: np.ndarray, blur: float, noise: float, jpeg: float = 0.45
) -> np.ndarray:
    late = rng.uniform(0.35, 0.7) * (blur > 0.5 and rng.random() < 0.35)  # as when it is turned
    grey = ndimage.gaussian_filter(grey, blur) + noise * rng.standard_normal(grey.shape, "f")
    grey = ndimage.gaussian_filter(grey, late)
    picture = Image.fromarray(
        (grey * rng.choice([rng.uniform(90, 255), 240])).round().clip(0, 255).astype(np.uint8)
    )
    if rng.random() < jpeg:
        picture.save(file := io.BytesIO(), "JPEG", quality=int(rng.integers(55, 96)))
        picture = Image.open(file)
    return np.asarray(picture) / np.float32(255)


def _enlarged(rng: Generator, grey: np.ndarray, ink: np.ndarray) -> Pair:
    """Now and then a small picture is enlarged, grain and all."""
    if grey.size > 90_000 or rng.random() < 0.75:
        return grey, ink
    zoom, way = (
        between(rng, 1.5, 4),
        rng.choice([Image.Resampling.NEAREST, Image.Resampling.BICUBIC]),
    )
    size = round(grey.shape[1] * zoom), round(grey.shape[0] * zoom)
    grey, cover = (
        np.asarray(Image.fromarray(np.float32(x)).resize(size, way)) for x in (grey, ink)
    )
    return grey.clip(0, 1), cover > 0.5
