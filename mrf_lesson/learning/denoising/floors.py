"""A rate of noise, read as a floor: the least that odd pixels fall to, however sure the place."""

import numpy as np
from numpy.typing import NDArray

from mrf_lesson.learning.denoising.noise import Noise

FEWEST = 16  # fewer odd pixels than this may well be dots and serifs
Count = tuple[int, int]  # odd pixels, and pixels


def quietest(nearby: NDArray, share: float = 0.25) -> NDArray[np.bool_]:
    """The share that has the least ink nearby, and any that tie with it."""
    return nearby <= np.quantile(nearby, share)


def limits(k: int, n: int, z: float) -> tuple[float, float]:
    """Lower and upper limits on a rate, z standard errors each way, after k events in n trials."""
    # arcsin √rate has the same standard error, 1 / (2√n), whatever the rate.
    angles = np.arcsin(np.sqrt(np.divide([k, k + 1], n + 1)))
    low, high = (
        np.sin(np.clip(angles + np.array([-z, z]) / (2 * np.sqrt(n + 1)), 0, np.pi / 2)) ** 2
    )
    return float(low), float(high)


def lowest(counts: list[Count]) -> Count:
    """The (events, trials) with the lowest rate, and not one that is merely small and lucky."""
    return min(counts, key=lambda count: limits(count[0], count[1], z=4)[1])


def surest(odd: NDArray, rankings: list[NDArray], shares: tuple[float, ...]) -> list[Count]:
    """The count among each of the surest shares, by whichever ranking does best.

    The last share is small, so its lowest count is partly luck. There, any ranking but the one that
    won the share before has a standard error added.
    """

    def count(ranking: NDArray, share: float) -> Count:
        return int((pixels := odd[quietest(ranking, share)]).sum()), pixels.size

    *wider, last = ([count(ranking, share) for ranking in rankings] for share in shares)
    winner = last[wider[-1].index(lowest(wider[-1]))]
    handicapped = [(min(k + round((k + 2) ** 0.5), n), n) for k, n in last]
    return [*map(lowest, wider), lowest([winner, *handicapped])]


def floor_rate(sure: Count, surer: Count) -> float:
    """The flip rate, from counts among the sure pixels and among the surer third of them.

    Noise sets a floor, the same in both. If the rate is still falling, the floor lies lower.
    """
    if sure[0] < FEWEST or surer[0] < FEWEST / 3:
        return 0.0
    rate = sure[0] / sure[1]
    return float(np.clip(3 * limits(*surer, z=2)[1] - 2 * rate, 0, rate))


def thickens(ink: NDArray[np.bool_], nearby: NDArray) -> bool:
    """Whether the second quietest fifth of the page has clearly more ink than the quietest."""
    first = quietest(nearby, 0.2)
    parts = ink[first], ink[quietest(nearby, 0.4) & ~first]
    (_, at_most), (at_least, _) = (limits(int(part.sum()), part.size, z=1.8) for part in parts)
    return at_least > at_most


def on_texture(wide: Count, sure: Count, surer: Count, limit: float) -> Noise:
    """Some of a texture's own dots may be in the counts. Too high a rate does harm, so unless the
    floor is level, go below the surest count by three times what the widest one lies above it.
    """
    lower, upper = sure[0] / sure[1], limits(*wide, z=2)[0]
    if upper > lower:
        lower = min(lower, limits(*surer, z=1)[1])
    rate = min(limit, lower - 3 * max(upper - lower, 0))
    if rate < 0.001:
        return Noise(flip_rate=0.0)
    return Noise(flip_rate=float(rate), rough=bool(rate < 0.8 * wide[0] / wide[1]))
