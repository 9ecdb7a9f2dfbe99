"""Keep or take, a cell at a time. Nothing here comes from the package."""

import math
import statistics

import numpy as np

F = np.float32
RING = [(y, x) for y in (-1, 0, 1) for x in (-1, 0, 1) if y or x]


def draw(key, epoch, pixel):
    """15 random bits."""
    z = (key + (epoch + 1) * 0x9E3779B97F4A7C15) % 2**64
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 % 2**64
    z = (z ^ z >> 27) * 0x94D049BB133111EB % 2**64
    z ^= z >> 31
    word = (pixel * 0x9E3779B9 + z) % 2**32
    word = (word ^ word >> 16) * 0x7FEB352D % 2**32
    return (word ^ word >> 15 ^ z >> 32) * 0x846CA68B % 2**32 >> 17


def look(plane, y, x):
    def bounce(i, n):
        i = abs(i)
        return i if i < n else max(2 * (n - 1) - i, 0)

    return plane[bounce(y, len(plane))][bounce(x, len(plane[0]))]


def guess(planes):
    """For pictures small enough that every window is sampled."""
    windows = [
        [row[x : x + 5] for row in plane[y : y + 5]]
        for plane in planes
        for y in range(len(plane) - 4)
        for x in range(len(plane[0]) - 4)
    ]
    pairs = [(w[2][2], sorted(w[2 + y][2 + x] for y, x in RING)) for w in windows]

    def at_zero(pairs):
        pairs = [(own, ring[0]) for own, ring in pairs if ring[0] > 3 * (ring[3] - ring[0])]
        middle = statistics.median(least for _, least in pairs) if pairs else 0
        centers = [own for own, least in pairs if least >= middle]
        return centers.count(0) / (len(centers) + 20)

    pepper = at_zero(pairs)
    salt = at_zero([(65535 - own, sorted(65535 - v for v in ring)) for own, ring in pairs])
    found = room = 0
    for own, ring in pairs:
        if pepper + salt < 0.05 or (0 not in ring and 65535 not in ring):
            margin = max(3 * (ring[7] - ring[0]), 13107)
            room += max(ring[0] - margin, 0) + max(65535 - ring[7] - margin, 0)
            found += 0 < own < 65535 and not ring[0] - margin <= own <= ring[7] + margin
    strays, grain = found / (room / 65535 + 20), 0.0
    plain = [w for w in windows if all(0 < v < 65535 for row in w for v in row)]

    def size(taps, norm):
        sums = [abs(sum(w[y][x] * taps[y] * taps[x] for y in range(5) for x in range(5))) for w in plain]
        return statistics.median(sums) / norm / 0.6745

    if len(plain) >= 50:
        fine, coarse = size((1, -4, 6, -4, 1), 70), size((0, 1, 0, -1, 0), 2)
        grain = math.sqrt(max(0, fine * fine - max(0, coarse * coarse - fine * fine) / 2))
    return pepper, salt, strays * (strays > 0.001), grain * (grain > 4.5 * 257 + 1.5 * 65535 * strays)


def tolerance(plane, y, x, pepper, salt, strays):
    own = plane[y][x]
    if 0 < own < 65535:
        return int(16 / math.sqrt(math.sqrt(strays))) if strays else math.inf
    share = salt if own else pepper
    if share + strays <= 0.001:
        return math.inf
    alike = sum(look(plane, y + j, x + i) == own for j in range(-2, 3) for i in range(-2, 3)) - 1
    extra = max(0, alike - 24 * share - 2 * math.sqrt(24 * share * (1 - share)) - 0.4)
    result = int(extra * extra + 53 * max(0, 1 - math.sqrt(math.sqrt(share / 0.15))))
    return result if result < 255 else math.inf


def judge(shown, y, x, own, allowed, grain, bend):
    """Whether taking is right, and what it shows."""

    def v(j, i):
        return F(look(shown, y + j, x + i))

    def d(a, b):
        return abs(v(*a) - v(*b))

    nw, n, ne, w, e, sw, s, se = RING
    rough = [
        (d(w, e) + d(nw, n) + d(n, ne) + d(sw, s) + d(s, se)) / 4,
        (d(n, s) + d(nw, w) + d(w, sw) + d(ne, e) + d(e, se)) / 4,
        d(nw, se) / 4 + (d(n, e) + d(w, s)) * F(0.4),
        d(ne, sw) / 4 + (d(n, w) + d(e, s)) * F(0.4),
    ]
    inverses = [1 / (r + F(3084 + grain)) for r in rough]
    weights = [i * i / far for i, far in zip(inverses, (1, 1, 4, 4), strict=True)]
    across = (v(*w) + v(*e)) / 2 + (v(*w) + v(*e) - v(0, -2) - v(0, 2)) * F(bend)
    down = (v(*n) + v(*s)) / 2 + (v(*n) + v(*s) - v(-2, 0) - v(2, 0)) * F(bend)
    slanted = (weights[2] * (v(*nw) + v(*se)) + weights[3] * (v(*ne) + v(*sw))) / 2
    scale = 1 / (weights[0] + weights[1] + weights[2] + weights[3])
    target = (weights[0] * across + weights[1] * down + slanted) * scale
    a, b, c, f = (weight * r for weight, r in zip(weights, rough, strict=True))
    roughness, own = (a + b + c + f) * scale, F(own)
    distance = abs(own - target) * F(0.7) + sorted(abs(v(*place) - own) for place in RING)[1] * F(0.35)
    speck = distance > (roughness / (roughness * F(0.006 / 257) + 1) + F(128.5)) * F(allowed) / 16 + F(grain)
    if grain and not speck:
        pull = F(6 * grain * grain) / (roughness * (roughness + F(3 * grain)) + F(6.15 * grain * grain))
        target = own + (target - own) * pull
    value = min(max(v(0, 0) + (target - v(0, 0)) * F(0.85), F(0)), F(65535))
    return speck or roughness < F(5 * grain), int(value + F(0.5))


def epochs(image, key, rates):
    """The answer and the share rewarded after each epoch, which has an alpha and a beta in `rates`."""
    low = float(image.min())
    unit = (float(image.max()) - low or 1) / 65535
    noisy = np.rint((image.astype(float) - low) / unit).astype(int).transpose(2, 0, 1).tolist()
    pepper, salt, strays, grain = guess(noisy)
    bend = 0 if strays or grain else 0.125
    places = list(np.ndindex(image.shape))
    allowed = {(y, x, c): tolerance(noisy[c], y, x, pepper, salt, strays) for y, x, c in places}
    chances, shown = dict.fromkeys(places, 13107), noisy
    for epoch, (alpha, beta) in enumerate(rates, 1):
        fresh, answer, rewards = np.array(noisy).tolist(), image.copy(), 0
        for y, x, c in places:
            right, value = judge(shown[c], y, x, noisy[c][y][x], allowed[y, x, c], grain, bend)
            chance = chances[y, x, c]
            takes = draw(key, epoch, y * image.shape[1] + x) < chance
            kept = F(1 - (alpha if takes == right else beta))
            chances[y, x, c] = 32768 - int(F(32768 - chance) * kept) if right else int(F(chance) * kept)
            if takes:
                fresh[c][y][x] = value
                answer[y, x, c] = value * unit + low if image.dtype.kind == "f" else round(value * unit + low)
            rewards += int(takes == right)
        shown = fresh
        yield answer, rewards / image.size
