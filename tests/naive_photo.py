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


WAVES = (1, 1, 1, 1, 1), (-2, -1, 0, 1, 2), (2, -1, -2, -1, 2), (-1, 2, 0, -2, 1), (1, -4, 6, -4, 1)
SQUARE = [(y, x) for y in range(5) for x in range(5)]


def at_zero(pairs):
    pairs = [(own, ring[0]) for own, ring in pairs if ring[0] > 3 * (ring[3] - ring[0])]
    middle = statistics.median(least for _, least in pairs) if pairs else 0
    shades = [own / least for own, least in pairs if least >= middle]
    return shades.count(0) / (len(shades) + 20), shades.count(0) > 10 * sum(0 < shade < 0.5 for shade in shades) + 6


def outside(pairs, variety):
    found, room = [], 0
    for own, ring in pairs:
        margin = max(3 * (ring[-1] - ring[0]), 13107)
        room += max(ring[0] - margin, 0) + max(65535 - ring[-1] - margin, 0)
        if 0 < own < 65535 and not ring[0] - margin <= own <= ring[-1] + margin:
            found.append(own)
    return len(found) / (room / 65535 + 20) if len(set(found)) > variety else 0


def specks(windows):
    pairs = [(w[2][2], sorted(w[2 + y][2 + x] for y, x in RING)) for w in windows]
    pepper, is_pepper = at_zero(pairs)
    salt, is_salt = at_zero([(65535 - own, sorted(65535 - v for v in ring)) for own, ring in pairs])
    if not (3 * pepper > salt and 3 * salt > pepper):
        pepper, salt = pepper if is_pepper else 0, salt if is_salt else 0
    strays = outside([(own, ring) for own, ring in pairs if pepper + salt < 0.05 or not {0, 65535} & set(ring)], 0)
    return pepper, salt, strays if strays > 0.001 else 0


def response(window, down, across):
    return sum(window[y][x] * down[y] * across[x] for y, x in SQUARE)


def strength(windows):
    fine, coarse = (
        statistics.median(abs(response(w, taps, taps)) for w in windows) / norm / 0.6745
        for taps, norm in ((WAVES[4], 70), ((0, 1, 0, -1, 0), 2))
    )
    return math.sqrt(max(0, fine * fine - max(0, coarse * coarse - fine * fine) / 2))


def is_white(windows, side):
    def powers(window, *sums):
        norms = 5, 10, 14, 10, 70
        return [response(window, WAVES[j], WAVES[i]) ** 2 / (norms[j] * norms[i]) for j, i in SQUARE if i + j in sums]

    calm = sorted(windows, key=lambda window: sum(powers(window, 2, 4, 6, 8)))[: len(windows) // 5]
    fine, middling = (statistics.mean(p for w in calm for p in powers(w, *sums)) for sums in ((5, 7), (3,)))
    return min(fine, 3 * fine - 2 * middling * (1 + 4 / side)) > (4.5 * 257) ** 2


def guess(planes):
    """For pictures small enough that every window is sampled."""
    height, width = len(planes[0]), len(planes[0][0])
    corners, side = [(y, x) for y in range(height - 4) for x in range(width - 4)], math.sqrt(height * width)
    channels = [[[row[x : x + 5] for row in plane[y : y + 5]] for y, x in corners] for plane in planes]
    windows = [window for channel in channels for window in channel]
    pepper, salt, strays = (share if share * height * width > 6 else 0 for share in specks(windows))
    plain = [w for w in windows if all(0 < v < 65535 for row in w for v in row)]
    flat = sum(all(w[2 + y][2 + x] == w[2][2] for y, x in RING) for w in windows)
    if len(plain) < len(windows) / 10 and pepper == salt == 0 and flat < len(windows) / 50:
        plain = windows
    grain = strength(plain) if len(plain) >= 50 else 0
    if grain <= 4.5 * 257 + 1.5 * 65535 * strays:
        is_sure = False
    elif grain > 4.5 * 257 * (1 + 200 / side):
        is_sure = True
    elif len(planes) == 1:
        is_sure = is_white(plain, side)
    else:
        is_sure = strength((np.array(channels[0]) - channels[1]).tolist()) > 0.85 * grain
    wide = [(w[2][2], sorted(w[y][x] for y, x in SQUARE if (y, x) != (2, 2))) for w in windows]
    if not is_sure and strays < 0.02 and pepper + salt < 0.02 and outside(wide, 6) <= 0.0005:
        strays = 0
    return pepper, salt, strays, grain if is_sure else 0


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
