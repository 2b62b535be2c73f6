"""Colour ramps, and the few brushes that all the art is made with."""

import functools
import math
import random

from PIL import Image, ImageColor

INK = (24, 18, 38)
# Towards the light: left, up and out of the picture.
LIGHT = (-0.48, -0.66, 0.58)


def ramp(colors):
    """From dark to light."""
    return [ImageColor.getrgb("#" + color) for color in colors.split()]


GRASS = ramp("24503f 2f6b44 3d8248 4f9a4c 73b856 a8d96a")
LEAF = ramp("14303a 1b4a40 276b43 3f9147 6dba4f b2e06b")
PINE = ramp("101f33 153a44 1c5650 2a775c 4a9f6b 86c98a")
AUTUMN = ramp("3d1c35 752b37 b3452f e0732e f5a93f ffdc78")
BLOSSOM = ramp("3f2350 73346c b0508a e07aa6 f7abc4 ffdfe6")
WOOD = ramp("33202b 553230 7a4c38 a16d45 c79760")
DIRT = ramp("5c4039 80593f 9f764c b88f5a d1ad72")
STONE = ramp("26253d 3c3d5a 565b78 757e99 9aa6b8 c8d2d9")
BASALT = ramp("171226 282040 3d3259 574a78 7a6b9c a79ac4")
FIRE = ramp("9c2230 e0482a ff8a2b ffc94a fff6c2")
ARCANE = ramp("2b2f8f 2f6fd6 39b8f2 8cf0ff f0ffff")
AMETHYST = ramp("3d1a73 7a2bb8 c04df0 f29bff fff0ff")
CLOTH = ramp("1d2657 28418f 3768c9 62a0f0 b5dcff")
CANVAS = ramp("6b5560 a08a82 d1bd9f f2e6c7")


def pick(colors, level):
    """The colour at `level`, which runs from 0 to 1."""
    return colors[max(0, min(len(colors) - 1, int(level * len(colors))))]


def blank(width, height):
    return Image.new("RGBA", (width, height))


def dot(image, x, y, color):
    x, y = math.floor(x), math.floor(y)
    if 0 <= x < image.width and 0 <= y < image.height:
        image.putpixel((x, y), color)


def is_set(image, x, y):
    return 0 <= x < image.width and 0 <= y < image.height and image.getpixel((x, y))[3] > 0


def pixels(image):
    return [(x, y) for y in range(image.height) for x in range(image.width)]


def box(image, left, top, width, height, color):
    for y in range(height):
        for x in range(width):
            dot(image, left + x, top + y, color)


def line(image, start, end, color):
    steps = max(1, round(max(abs(end[0] - start[0]), abs(end[1] - start[1]))))
    for step in range(steps + 1):
        x, y = (a + (b - a) * step / steps for a, b in zip(start, end))
        dot(image, x + 0.5, y + 0.5, color)


@functools.cache
def chance(key):
    return random.Random(key).random()


def noise(x, y, seed=0, period=1 << 16):
    """Smooth, in 0..1, with one bump to a unit."""

    def corner(column, row):
        return chance(column % period * 7919 + row % period * 104729 + seed)

    column, row = math.floor(x), math.floor(y)
    u, v = (t * t * (3 - 2 * t) for t in (x - column, y - row))
    top = corner(column, row) * (1 - u) + corner(column + 1, row) * u
    bottom = corner(column, row + 1) * (1 - u) + corner(column + 1, row + 1) * u
    return top * (1 - v) + bottom * v


def lit(u, v):
    """How much light falls on the point of a unit ball, from 0 to 1."""
    out = math.sqrt(max(0, 1 - u * u - v * v))
    return 0.5 + 0.5 * (u * LIGHT[0] + v * LIGHT[1] + out * LIGHT[2])


def ball(image, x, y, width, height, colors, rough=0.0, square=2.0, edge=None):
    """A lit ellipse with these radii. `square` above 2 makes it boxy."""
    layer = blank(*image.size)
    for column, row in pixels(image):
        u, v = (column + 0.5 - x) / width, (row + 0.5 - y) / height
        if abs(u) ** square + abs(v) ** square <= 1:
            grain = rough * (noise((column - x) / 3, (row - y) / 2.5, round(width * 9)) - 0.5)
            dot(layer, column, row, pick(colors, lit(u * 0.9, v * 0.9) ** 1.7 * 0.95 + grain))
    image.alpha_composite(outlined(layer, edge) if edge else layer)


def outlined(image, color=INK):
    result = image.copy()
    for x, y in pixels(image):
        around = ((x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1))
        if not is_set(image, x, y) and any(is_set(image, *near) for near in around):
            dot(result, x, y, color)
    return result


LETTERS = {
    "k": INK,
    **dict(zip("mlLW", ramp("565b78 8f9bb3 c8d2d9 ffffff"))),
    **dict(zip("bBC", CLOTH[1:4])),
    **dict(zip("rRo", ramp("9c2230 e8453c ff8a2b"))),
    **dict(zip("yY", ramp("c9862e ffd35c"))),
    **dict(zip("nN", WOOD[1:4:2])),
    **dict(zip("sS", ramp("d18c6b ffcfa3"))),
    **dict(zip("gGH", ramp("4f7a2b 8fb83a cbe065"))),
    **dict(zip("pPV", ramp("43277a 7040b8 a672e8"))),
    **dict(zip("eE", ramp("b0a08f f2ead3"))),
    **dict(zip("aA", ARCANE[2:4])),
}


def stamp(image, left, top, text):
    """Paints rows of `LETTERS`, which spaces or line ends part. A full stop is clear."""
    for y, row in enumerate(text.split()):
        for x, letter in enumerate(row):
            if letter != ".":
                dot(image, left + x, top + y, LETTERS[letter])
