"""A pen: smooth strokes through a few points, with a pressure that varies as a hand's does."""

import numpy as np
from PIL import Image, ImageDraw
from scipy.interpolate import CubicSpline

SUPERSAMPLING = 6
SAMPLES_PER_SPAN = 80


def spline(points: np.ndarray) -> np.ndarray:
    """A dense curve through (x, y) points. Centripetal spacing keeps tight turns from looping."""
    spans = np.sqrt(np.linalg.norm(np.diff(points, axis=0), axis=1))
    knots = np.concatenate([[0], np.cumsum(spans)])
    closed = np.array_equal(points[0], points[-1])
    curve = CubicSpline(knots, points, bc_type="periodic" if closed else "natural")
    return curve(np.linspace(0, knots[-1], SAMPLES_PER_SPAN * len(spans)))


def strokes(path: str) -> list[np.ndarray]:
    """The curves of a path "x,y x,y ...", in which "|" turns a corner and ";" lifts the pen."""

    def curve(text: str) -> np.ndarray:
        return spline(np.array([point.split(",") for point in text.split()], dtype=float))

    return [np.vstack([curve(part) for part in stroke.split("|")]) for stroke in path.split(";")]


class Sheet:
    """Blank paper, with y running down. Ink goes on at a finer scale than the pixels."""

    def __init__(self, width: int, height: int, seed: int = 0) -> None:
        self._fine = Image.new("L", (width * SUPERSAMPLING, height * SUPERSAMPLING))
        self._rng = np.random.default_rng(seed)

    def draw(self, curve: np.ndarray, width: float, flex: float = 0.1, taper: float = 0.2) -> None:
        """Ink a curve, wider by `flex` going down and narrower by `taper` as the pen lifts."""
        step = np.gradient(curve, axis=0)
        speed = np.linalg.norm(step, axis=1)
        travelled = np.cumsum(speed) / width
        downwards = step[:, 1] / np.maximum(speed, 1e-9)
        tremor = np.sin(travelled / 1.7 + self._rng.uniform(0, 2 * np.pi))
        lifting = np.exp((travelled - travelled[-1]) / 1.5)
        self.stamp(curve, width * (1 + flex * (downwards + 0.4 * tremor)) * (1 - taper * lifting))

    def stamp(self, centres: np.ndarray, widths: np.ndarray) -> None:
        """Ink one disc at each centre."""
        canvas = ImageDraw.Draw(self._fine)
        for (x, y), radius in zip(centres * SUPERSAMPLING, widths * SUPERSAMPLING / 2, strict=True):
            canvas.ellipse((x - radius, y - radius, x + radius - 1, y + radius - 1), fill=255)

    def coverage(self) -> np.ndarray:
        """The fraction of each pixel that is under ink."""
        return np.asarray(self._fine.reduce(SUPERSAMPLING)) / 255

    def ink(self) -> np.ndarray:
        """True where ink covers most of the pixel."""
        return self.coverage() > 0.5
