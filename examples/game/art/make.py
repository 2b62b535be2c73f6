#!/usr/bin/env python3
"""Draws the game's art, and packs it into ../sheets as TexturePacker would. It needs Pillow."""

import json
from pathlib import Path

from PIL import Image

from creatures import heroes, monsters
from ground import ground
from scenery import scenery

SHEETS = Path(__file__).parent.parent / "sheets"
WIDTH = 320
FEET = {"x": 0.5, "y": 1}
MIDDLE = {"x": 0.5, "y": 0.5}


def rectangle(x, y, w, h):
    return {"x": x, "y": y, "w": w, "h": h}


def pack(name, animations, pivot):
    """Trims each frame, lays tall ones on their sides, and fills shelves with no gutters."""
    names = {
        animation: [f"{animation}_{index}" for index in range(len(frames))]
        for animation, frames in animations.items()
    }
    pieces = []
    for animation, frames in animations.items():
        for frame_name, image in zip(names[animation], frames):
            kept = image.crop(image.getbbox())
            is_rotated = kept.height > kept.width
            entry = {
                "rotated": is_rotated,
                "trimmed": kept.size != image.size,
                "spriteSourceSize": rectangle(*image.getbbox()[:2], *kept.size),
                "sourceSize": {"w": image.width, "h": image.height},
                "pivot": MIDDLE if animation == "bolt" else pivot,
            }
            stored = kept.transpose(Image.Transpose.ROTATE_270) if is_rotated else kept
            pieces.append((frame_name, entry, kept.size, stored))

    sheet = Image.new("RGBA", (WIDTH, 4 * WIDTH))
    lines = []
    x = y = bottom = 0
    for frame_name, entry, size, stored in sorted(pieces, key=lambda piece: -piece[3].height):
        if x + stored.width > WIDTH:
            x, y = 0, bottom
        sheet.paste(stored, (x, y))
        lines.append(f'  "{frame_name}": ' + json.dumps({"frame": rectangle(x, y, *size), **entry}))
        x += stored.width
        bottom = max(bottom, y + stored.height)

    sheet.crop((0, 0, WIDTH, bottom)).save(SHEETS / f"{name}.png", optimize=True)
    meta = {"image": f"{name}.png", "size": {"w": WIDTH, "h": bottom}}
    frames = ",\n".join(lines)
    text = f'{{"frames": {{\n{frames}\n}},\n"animations": {json.dumps(names)},\n'
    (SHEETS / f"{name}.json").write_text(f'{text}"meta": {json.dumps(meta)}}}\n')


if __name__ == "__main__":
    pack("heroes", heroes(), FEET)
    pack("monsters", monsters(), FEET)
    pack("scenery", scenery(), FEET)
    pack("ground", ground(), MIDDLE)
