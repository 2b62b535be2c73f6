"""Plants and props. All stand on the bottom of their frames."""

import math
import random

from creatures import cycle
from paint import (
    AMETHYST, ARCANE, AUTUMN, BLOSSOM, CANVAS, CLOTH, FIRE, GRASS, INK, LEAF, PINE, STONE, WOOD,
    ball, blank, box, dot, is_set, line, lit, noise, outlined, pick, pixels, ramp, stamp,
)


def foliage(image, x, y, width, height, colors, dice):
    """Clumps of leaves, each lit as a part of the whole and as a ball of its own."""
    clumps = []
    for _ in range(int(width * height / 4) + 8):
        turn, reach = dice.uniform(0, math.tau), math.sqrt(dice.random())
        clumps.append((reach * math.cos(turn), reach * math.sin(turn), dice.uniform(3.5, 6)))
    ball(image, x, y, width, height, colors[:5], rough=0.5)
    for u, v, radius in sorted(clumps, key=lambda clump: -clump[1]):
        for row in range(-7, 8):
            for column in range(-7, 8):
                if math.hypot(column, row * 1.2) < radius + dice.uniform(-0.9, 0.5):
                    whole = lit(u * 0.9 + column / width / 3, v * 0.9)
                    level = 0.75 * whole**1.5 + 0.55 * lit(column / 7, row / 5) ** 2 - 0.2
                    dot(image, x + u * width + column, y + v * height + row, pick(colors, level))


def trunk(image, x, top, radius):
    for y in range(top, image.height - 1):
        half = radius + max(0, y - image.height + 7) ** 2 / 8
        for column in range(round(-half), round(half)):
            level = 0.4 - 0.3 * column / half + 0.4 * (noise(column, y / 5) - 0.5)
            dot(image, x + column, y, pick(WOOD, level - max(0, top + 12 - y) / 20))


def tree(colors, seed):
    dice = random.Random(seed)
    image = blank(64, 72)
    trunk(image, 32, 50, 3)
    foliage(image, 32, 44, 20, 10, colors, dice)
    foliage(image, 32, 31, 15, 12, colors, dice)
    return outlined(image, colors[0])


def bush(colors, seed):
    image = blank(32, 24)
    foliage(image, 16, 14, 6, 4, colors, random.Random(seed))
    return outlined(image, colors[0])


def pine(seed):
    image = blank(48, 72)
    trunk(image, 24, 54, 2)
    for tier in range(5):
        bottom, half, height = 60 - 10 * tier, 19 - 3.2 * tier, 20 - tier
        for x, y in pixels(image):
            u = (x + 0.5 - 24) / half
            fringe = 4 * noise(x / 1.6, tier * 3, seed) - 4 * u * u
            down = (y - bottom + height) / height
            if abs(u) < max(down, 0) ** 1.2 and abs(u) < 1 and y < bottom + fringe:
                streak = 0.3 * noise(u / max(down, 0.2) * 4, y / 6, seed + tier)
                dot(image, x, y, pick(PINE, 0.5 * down**2 - 0.3 * u + streak + 0.03 * tier))
    return outlined(image, PINE[0])


def tuft(seed, height=8, head=None):
    dice = random.Random(seed)
    image = blank(16, 24)
    for blade in dice.sample(range(-2, 3), 5):
        tall = height * dice.uniform(0.6, 1) - abs(blade)
        for step in range(round(tall)):
            x = 8 + blade * (1 + 0.9 * (step / tall) ** 2)
            dot(image, x, 23 - step, pick(GRASS, 0.12 + 0.86 * step / tall))
        if head and blade % 2 == 0 and dice.random() < 0.8:
            stamp(image, x - 1, 21 - step, head)
    return image


def rock(width, height):
    image = blank(32, 24)
    ball(image, 15, 23 - height, width, height, STONE, rough=0.5, square=2.4)
    ball(image, 14 + width, 23 - height / 2, width / 2, height / 2, STONE, rough=0.4, edge=STONE[0])
    return outlined(image)


def pillar(height):
    image = blank(24, 56)
    top = 50 - height
    for x, shade in enumerate([3, 5, 4, 3, 4, 3, 2, 3, 1, 1]):
        broken = 0 if height > 30 else round(6 * noise(x / 2.5, height))
        box(image, 7 + x, top + broken, 1, height - broken, STONE[shade])
        box(image, 7 + x, top + broken, 1, 2, STONE[4])
    for y in range(top + 10, 50, 9):
        box(image, 7, y, 10, 1, STONE[2])
    for y in [49] + [top - 3] * (height > 30):
        box(image, 5, y, 14, 6, STONE[2])
        box(image, 5, y, 14, 3, STONE[4])
        box(image, 16, y + 3, 3, 3, STONE[1])
    for x, y in pixels(image):
        moss = noise(x / 3, y / 4, height) + (y - 50) / 90
        if is_set(image, x, y) and moss > 0.58:
            dot(image, x, y, pick(LEAF, moss - x / 70))
    return outlined(image)


def crystals(colors):
    image = blank(32, 32)
    for x, lean, height, half in [(16, 0.05, 24, 3.5), (12, -0.4, 14, 3), (20, 0.45, 12, 2.6)]:
        shard = blank(32, 32)
        for step in range(height):
            reach = min(half, (height - step) * 0.7)
            for column in range(round(-reach), round(reach) + 1):
                facet = 0.3 if column == -1 else 0.1 if column < 0 else -0.15
                color = pick(colors, 0.35 + facet + step / 60)
                dot(shard, x + lean * step + column, 30 - step, color)
        image.alpha_composite(outlined(shard, colors[0]))
    return image


def flame(image, x, bottom, width, height, phase):
    for column, row in pixels(image):
        up = (bottom - row) / height
        if 0 <= up <= 1:
            bend = up * width * 0.45 * math.sin(phase - up * 6)
            half = width * math.sin(math.pi * (0.25 + 0.75 * up)) ** 1.3 if up < 1 else 0
            heat = 1 - abs(column + 0.5 - x - bend) / max(half, 0.01)
            if heat > 0:
                dot(image, column, row, pick(FIRE, 0.3 + heat * 0.9 - up * 0.55))


def campfire(phase):
    image = blank(32, 32)
    for step in range(9):
        turn = math.tau * step / 9
        ball(image, 16 + 9 * math.cos(turn), 25 + 4 * math.sin(turn), 2.4, 2, STONE, edge=INK)
    for lift in range(2):
        line(image, (10, 26 + lift), (21, 23 + lift), WOOD[2 - lift])
        line(image, (11, 23 + lift), (21, 26 + lift), WOOD[3 - lift])
    flame(image, 16, 24, 5, 18 + 2 * math.sin(2 * phase), phase)
    return image


def torch(phase):
    image = blank(16, 32)
    stamp(image, 6, 14, "lllm .mm. " + ".Nn. " * 15)
    image = outlined(image)
    flame(image, 8, 13, 2.8, 10 + math.sin(2 * phase), phase)
    return image


def tent(stripe):
    image = blank(56, 56)
    for x, y in pixels(image):
        across = x + 0.5 - 28
        half = 20 * ((y - 11) / 23) ** 1.25 + 1 if 11 <= y < 34 else 19 + (y - 34) / 9
        u = across / half
        bulge = 4 * math.sqrt(max(0, 1 - u * u))
        if y >= 11 and abs(u) < 1 and y < 50 + bulge:
            colors = stripe[1:] if math.floor(math.asin(u) * 3 + 0.5) % 2 else CANVAS
            eaves = y - 33 - bulge
            shade = 0.68 - 0.4 * u - (0.45 if 0 < eaves < 3 else 0.15 if eaves > 0 else 0)
            dot(image, x, y, pick(colors, shade))
            if -1.2 < eaves <= 0:
                dot(image, x, y, FIRE[3])
            if abs(across) < (y - 40) * 0.42:
                dot(image, x, y, pick(ramp("33202b 752b37 e0732e"), (y - 42) / 14))
    stamp(image, 27, 3, "YRRRR. nRRRRR nrrr.. n n n n n")
    return outlined(image)


def from_text(text, side=16):
    image = blank(side, side)
    rows = text.split()
    stamp(image, (side - len(rows[0])) // 2, side - 1 - len(rows), text)
    return outlined(image)


BANNER = (
    "....Y.... NNNNNNNNN .CBBBBBb. .CBYBYBb. .CBYYYBb. .CBYYYBb. .CBBBBBb. .CBBYBBb. "
    ".CBBBBBb. .CBBnBBb. .YB.n.By. .Y..n..y. " + "....n.... " * 14
)
BARREL = ".NNNNNN. NnnnnnnN NNNNNNNn lLllllmm NNnNNnNn NNnNNnNn NNnNNnNn lLllllmm .NnNNnn."
BLOOMS = [".W. WYW .W.", ".R. RYR .r.", ".V. VWV .P.", "... .Y. .y."]
MUSHROOMS = "..AAA..... .AWAAa.... AAAaWaa... ..eE...Aa. ..eE..AWaa ..eE...E.."


def firefly(alpha):
    image = blank(8, 8)
    dot(image, 4, 4, (255, 255, 190))
    return outlined(image, (225, 255, 120, alpha))


def lily(has_flower):
    image = blank(16, 16)
    ball(image, 8, 9, 5.5, 3.4, LEAF[3:5])
    box(image, 10, 9, 4, 1, (0, 0, 0, 0))
    image = outlined(image, LEAF[1])
    if has_flower:
        stamp(image, 5, 5, "..W.. V.W.V VWYWV .VVV.")
    return image


def scenery():
    return {
        "oak": [tree(LEAF, seed) for seed in (1, 2, 3)],
        "maple": [tree(AUTUMN, 4)],
        "cherry": [tree(BLOSSOM, 5)],
        "pine": [pine(seed) for seed in (1, 2)],
        "bush": [bush(LEAF, 1), bush(LEAF, 2), bush(BLOSSOM, 3)],
        "grass": [tuft(seed, 6 + seed % 4) for seed in range(8)],
        "flower": [tuft(seed, 7, head) for seed, head in enumerate(BLOOMS)],
        "reed": [tuft(seed, 17, ".N. .N. .n. .n.") for seed in range(3)],
        "rock": [rock(7, 5), rock(5, 4), rock(9, 7)],
        "pillar": [pillar(height) for height in (36, 18, 26)],
        "crystal": [crystals(AMETHYST), crystals(ARCANE)],
        "campfire": cycle(campfire, 6),
        "torch": cycle(torch, 6),
        "tent": [tent(CLOTH), tent(ramp("4a1430 7a1f35 b82e3c e8554f ff8f6b"))],
        "banner": [from_text(BANNER, 32)],
        "barrel": [from_text(BARREL)],
        "mushrooms": [from_text(MUSHROOMS)],
        "lily": [lily(False), lily(True)],
        "firefly": [firefly(alpha) for alpha in (0, 90, 200, 90)],
    }
