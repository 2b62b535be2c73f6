"""Heroes and monsters. All face right, and stand on the bottom of their frames."""

import math

from paint import (
    ARCANE, BASALT, FIRE, INK, ball, blank, box, dot, line, outlined, pick, ramp, stamp,
)

KNIGHT = """
    ..RRR.......
    .RrrRR....W.
    .r.LLLl...W.
    ..LWWLLl..W.
    ..LWLkkk..L.
    ..lLLLkl..L.
    ...mllm...L.
    .YYYBBBl.YYY
    YBCBYBYBllN.
    YBBbYBYb....
    .YbYnnYn....
    ..Y.bbbb....
"""
ARCHER = """
    ...RRR...N..
    ..RRRRR...N.
    .rRRsSS...eN
    .rRsSkS...eN
    ..rrSSS...eN
    .NrRRRr...eN
    .NrRRRRSSSSN
    .nrRRRr...eN
    .rrnYnn...N.
    .r.rrrr..N..
"""
WIZARD = """
    ..PV........
    .P.PV.....A.
    ...PVV...AWA
    ...PPVV...a.
    ..pYYYYy..N.
    pPPPPVVVP.N.
    ..sSkSk...N.
    ..LSSSSW..N.
    .pPLWWWL..N.
    .pPPLWLPPSN.
    .pPPPLPp..N.
    .pPPPYPp..n.
    ppPPPYPPp.n.
"""
GOBLIN = """
    ..........L.
    H..GHHG..HL.
    GGGHHHHGGGl.
    .gGGRGGRg.N.
    ..gGGGGGG.N.
    ...gWkkW..N.
    ..GnNNNnGGN.
    ..gnNNNn..N.
    ...rrYrr..n.
"""
SKELETON = """
    ...EEEE.....
    ..EEEEEE..l.
    ..EkREkR..l.
    ..eEEEEE..l.
    ...eEkE...l.
    ....e.....m.
    ..EEEEEE.nnn
    .E.kekk.EEn.
    .e.EEEE.....
    ....e.......
    ...eEEe.....
"""
GHOST = """
    ...WWWW...
    ..WWWWWW..
    .LWWWWWWW.
    .LWWkWWkW.
    .LWWkWWkW.
    .LWWWWWWW.
    LLLWWkkWWW
    L.LWWkkW.W
    .lLLWWWW..
    .llLLLLL..
"""
HEMS = ["ll.lL.L...", "l.ll.LL...", ".ll.lL.L..", ".l.ll.L..."]
# 1 is the near leg, and 2 the far one. The body is a texel higher when they pass.
STRIDES = [
    "...2..1. ..2....1 ..22...11",
    "....21.. ....21.. ...2.1.. .....11.",
    "...1..2. ..1....2 ..11...22",
    "....12.. ....12.. ...1.2.. .....22.",
]
BATS = [
    "V.........V PV..P.P..VP .PP.PPP.PP. ..pPYPYPp.. ....ppp....",
    "........... ....P.P.... VVPPPPPPPVV PpppYPYpppP ....ppp....",
    "........... ....P.P.... ...VPPPV... .VPpYPYpPV. VPp.ppp.pPV P.........P",
]
SIDE = 24


def walk(body, near, far):
    frames = []
    for stride in STRIDES:
        image = blank(SIDE, SIDE)
        hips = SIDE - 1 - len(stride.split())
        stamp(image, 7, hips, stride.replace("1", near).replace("2", far))
        stamp(image, 7, hips - len(body.split()), body)
        frames.append(outlined(image))
    return frames


def slime(colors):
    frames = []
    for width, height, lift in [(6.5, 4, 0), (5.5, 5, 0), (4.6, 5.6, 3), (5, 5, 4), (5.5, 4.6, 1)]:
        image = blank(SIDE, SIDE)
        middle = SIDE - 1 - height - lift
        ball(image, 12, middle, width, height, colors, square=2.4)
        box(image, 12, middle - 1, 1, 2, INK)
        box(image, 15, middle - 1, 1, 2, INK)
        box(image, 9, middle - height + 2, 2, 1, (255, 255, 255))
        frames.append(outlined(image))
    return frames


def floating(text):
    image = blank(SIDE, SIDE)
    stamp(image, 7, 5, text)
    return outlined(image)


def horn(image, x, y, side):
    bone = ramp("6b5560 a08a82 d1bd9f f2e6c7")
    for step in range(11):
        turn = step / 10 * 2.1
        radius = 3.2 - 0.22 * step
        middle = (x + side * 10 * math.sin(turn), y - 9 + 9 * math.cos(turn))
        ball(image, *middle, radius, radius, bone)


def crack(image, points):
    for start, end in zip(points, points[1:]):
        line(image, (start[0] + 1, start[1]), (end[0] + 1, end[1]), FIRE[1])
        line(image, start, end, FIRE[3])


def golem(phase):
    """A giant of basalt with a furnace in its chest."""
    image = blank(96, 96)
    rise = round(1.4 * math.sin(phase))

    def rock(x, y, width, height, square=2.5):
        ball(image, x, y, width, height, BASALT, rough=0.35, square=square, edge=INK)

    for side in (-1, 1):
        rock(48 + side * 11, 77, 7, 10)
        rock(48 + side * 13, 89, 9, 5, square=3)
        crack(image, [(47 + side * 11, 75), (47 + side * 13, 79), (47 + side * 11, 83)])
    rock(48, 67 + rise, 13, 8)
    rock(48, 50 + rise, 20, 16)
    for side in (-1, 1):
        x = 48 + side * 30
        y = 68 + round(2.5 * math.sin(phase + side))
        crack(image, [(48 + side * a, b + rise) for a, b in [(4, 52), (9, 48), (12, 50), (16, 45)]])
        crack(image, [(48 + side * a, b + rise) for a, b in [(2, 57), (7, 61), (6, 66)]])
        rock(x - side * 2, 54 + rise, 6, 9)
        rock(x, y, 9, 10, square=3)
        crack(image, [(x - 3, y - 7), (x, y - 3), (x - 2, y), (x + 2, y + 3)])
        for finger in (-4, 0, 4):
            line(image, (x + finger, y + 5), (x + finger, y + 9), INK)
        for spike in range(8):
            middle = (48 + side * (26 + spike * 0.8), 35 + rise - spike)
            ball(image, *middle, 3.6 - 0.4 * spike, 2, FIRE)
        rock(48 + side * 23, 41 + rise, 10, 8)
    ball(image, 48, 54 + rise, 5.5, 5.5, FIRE[1:], edge=FIRE[0])
    for side in (-1, 1):
        horn(image, 48 + side * 7, 28 + rise, side)
    rock(48, 33 + rise, 10, 9, square=3)
    stamp(image, 41, 30 + rise, "kk..........kk Yokk......kkoY oWYYo....oYYWo .oYWo....oWYo.")
    stamp(image, 43, 36 + rise, "kEkEkkEkEk roYoYYoYor .rEroorEr.")
    return outlined(image)


def bolt(phase):
    image = blank(SIDE, SIDE)
    for step in range(14):
        spread = (14 - step) / 9 * math.sin(phase + step * 1.3)
        dot(image, 2 + step, 12 + spread, pick(ARCANE, 0.25 + step / 24))
        dot(image, 3 + step, 12, pick(ARCANE, 0.3 + step / 20))
    ball(image, 18, 12.5, 3.4, 2.6, ARCANE[3:], edge=ARCANE[2])
    return image


def cycle(draw, count):
    return [draw(math.tau * index / count) for index in range(count)]


def heroes():
    return {
        "knight": walk(KNIGHT, "L", "m"),
        "archer": walk(ARCHER, "N", "n"),
        "wizard": walk(WIZARD, "N", "n"),
        "bolt": cycle(bolt, 4),
    }


def monsters():
    return {
        "goblin": walk(GOBLIN, "G", "g"),
        "skeleton": walk(SKELETON, "E", "e"),
        "red_slime": slime(ramp("7a1f45 b82e4f e8554f ff8f6b ffc9a3")),
        "violet_slime": slime(ramp("3d1a73 6a2fa8 9a4fd9 c987f5 ecc7ff")),
        "ghost": [floating(GHOST + hem) for hem in HEMS],
        "bat": [floating(BATS[index]) for index in (0, 1, 2, 1)],
        "golem": cycle(golem, 8),
    }
