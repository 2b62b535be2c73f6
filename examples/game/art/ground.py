"""What lies flat: tiles, the pond and its fish, shadows and pools of light."""

import math
import random

from creatures import cycle
from paint import (
    DIRT, GRASS, LEAF, STONE, ball, blank, box, chance, dot, noise, pick, pixels, ramp,
)

TILE = 16
POND = (224, 128)
BED = ramp("1f3d52 2f5c63 4f8073 86a37d c2bd87")


def turf(seed):
    dice = random.Random(seed)
    image = blank(TILE, TILE)
    box(image, 0, 0, TILE, TILE, GRASS[2])
    for _ in range(2 + seed):
        x, y = dice.randrange(1, TILE - 2), dice.randrange(1, TILE - 1)
        color = dice.choice([GRASS[1], GRASS[3], GRASS[3]])
        for column, row in [(0, 0), (1, 1), (2, 0)][: dice.randint(2, 3)]:
            dot(image, x + column, y + row, color)
    return image


def patch(corners, surface, rim):
    """Covers the corners whose bits are set: top left, top right, bottom left, bottom right."""
    image = blank(TILE, TILE)
    for x, y in pixels(image):
        u, v = (x + 0.5) / TILE, (y + 0.5) / TILE
        weights = [(1 - u) * (1 - v), u * (1 - v), (1 - u) * v, u * v]
        cover = sum(weight for bit, weight in enumerate(weights) if corners >> bit & 1)
        cover += 0.5 * (noise(x / 2, y / 2, 5, period=TILE // 2) - 0.5)
        if cover > 0.55:
            dot(image, x, y, surface(x, y))
        elif cover > 0.42 and rim:
            dot(image, x, y, rim)
    return image


def dirt(seed):
    def surface(x, y):
        grain = chance(x * 31 + y * 977 + seed * 7919)
        return DIRT[3 if grain > 0.95 else 1 if grain < 0.03 else 2]

    return surface


def paving(seed):
    def surface(x, y):
        course = y // 4
        along = (x + 4 * (course % 2)) % TILE
        dice = random.Random(along // 8 + 2 * course + 8 * seed)
        if y % 4 == 3 or along % 8 == 7:
            return LEAF[1] if noise(x / 3, y / 3, seed) > 0.65 else STONE[1]
        return STONE[3] if y % 4 == 0 and dice.random() < 0.6 else STONE[2]

    return surface


def shade(_):
    return lambda x, y: (16, 48, 56, 60)


def tiles(surface, rim):
    """One for each set of corners but the empty one, and then more that are covered."""
    return [patch(min(index, 15), surface(index), rim) for index in range(1, 19)]


def depth(x, y):
    """0 at the shore of the pond, and about 1 in its middle."""
    u, v = 2 * x / POND[0] - 1, 2 * y / POND[1] - 1
    return 0.68 - math.hypot(u, v) + 0.26 * noise(x / 38, y / 30, 3)


def pond_bed():
    dice = random.Random(1)
    image = blank(*POND)
    for x, y in pixels(image):
        deep = depth(x, y)
        if deep > 0:
            dot(image, x, y, pick(BED, 0.95 - 1.5 * deep + 0.25 * (noise(x / 4, y / 3) - 0.5)))
        elif depth(x, y + 4) > 0:
            dot(image, x, y, DIRT[0] if depth(x, y + 2) > 0 else DIRT[1])
        elif deep > -0.05 * noise(x / 2, y / 2) - 0.01:
            dot(image, x, y, DIRT[2])
    for _ in range(150):
        x, y = dice.randrange(POND[0]), dice.randrange(POND[1])
        if depth(x, y) > 0.06:
            pebble = blank(10, 8)
            ball(pebble, 5, 4, dice.uniform(1.5, 4), dice.uniform(1.2, 2.5), BED[1:], edge=BED[0])
            image.alpha_composite(pebble, (x - 5, y - 4))
    return image


def pond_water():
    """For water.glsl: red is the depth."""
    image = blank(*POND)
    for x, y in pixels(image):
        if depth(x, y) > 0:
            dot(image, x, y, (min(255, round(400 * depth(x, y))), 0, 0))
    return image


def koi(phase):
    image = blank(24, 16)
    for step in range(17):
        half = 2.6 * math.sin(math.pi * (step - 2) / 15.5) if step > 3 else 2.6 - 0.6 * step
        middle = 8 + (1 - step / 17) * 1.8 * math.sin(phase + step / 3)
        for row in range(round(middle - half), round(middle + half)):
            is_white = noise(step / 3, row / 3, 8) > 0.55
            dot(image, 3 + step, row, (255, 244, 230) if is_white else (255, 110, 40))
    return image


def disc(side, color, alpha):
    image = blank(side, side)
    for x, y in pixels(image):
        reach = math.hypot(x + 0.5 - side / 2, y + 0.5 - side / 2) / (side / 2)
        if reach < 1:
            dot(image, x, y, (*color, round(255 * alpha(reach))))
    return image


def runes():
    """A ring of script round a star, as seen from above and in front."""
    image = blank(144, 88)
    for x, y in pixels(image):
        u, v = (x + 0.5 - 72) / 70, (y + 0.5 - 44) / 42
        reach, turn = math.hypot(u, v), math.atan2(v, u)
        is_ring = abs(reach - 0.98) < 0.014 or abs(reach - 0.78) < 0.014
        stroke = chance(int(turn * 26 + 99) * 9 + int(reach * 30))
        is_script = 0.83 < reach < 0.93 and int(turn * 26 + 99) % 4 and stroke < 0.6
        sides = (u * math.sin(math.tau * n / 6) + v * math.cos(math.tau * n / 6) for n in range(6))
        is_star = reach < 0.78 and any(abs(side - 0.39) < 0.012 for side in sides)
        if is_ring or is_script or is_star:
            dot(image, x, y, (255, 140, 80))
    return image


def ground():
    return {
        "turf": [turf(seed) for seed in range(6)],
        "shade": tiles(shade, None),
        "dirt": tiles(dirt, DIRT[1]),
        "paving": tiles(paving, STONE[1]),
        "pond_bed": [pond_bed()],
        "pond_water": [pond_water()],
        "koi": cycle(koi, 6),
        "runes": [runes()],
        "shadow": [disc(32, (14, 16, 44), lambda _: 0.38)],
        "light": [disc(64, (255, 255, 255), lambda reach: (1 - reach * reach) ** 3)],
    }
