//! The scene of `examples/game.rs`, under WebGL2's limits.

#[allow(dead_code, reason = "the tests need no window")]
#[path = "../../examples/game.rs"]
mod example;

use crate::rig::{PLAIN, Picture, WEBGL2};
use example::{Game, Look, TIME};
use spritefx::Frame;
use spritefx::headless::Canvas;
use std::collections::HashSet;

/// One pixel to a texel.
const SIZE: [u32; 2] = [640, 360];

fn draw(game: &mut Game, frame: &Frame) -> Picture {
    let canvas = Canvas::new(&WEBGL2.context(PLAIN), frame.size).unwrap();
    let mut encoder = canvas.encoder();
    game.prepare(&mut encoder, frame).unwrap();
    game.render(&mut canvas.begin(&mut encoder, wgpu::Color::BLACK));
    Picture::read(&canvas, encoder)
}

#[test]
fn two_thousand_sprites_with_their_own_looks_take_one_draw() {
    let mut game = Game::new(&WEBGL2.context(PLAIN)).unwrap();
    let looks = game.world.sprites(TIME).map(|(_, look)| look);
    let looks: HashSet<std::mem::Discriminant<Look>> =
        looks.map(|look| std::mem::discriminant(&look)).collect();
    assert_eq!(looks.len(), 7);

    let first = draw(&mut game, &Frame::at(SIZE, TIME));
    assert_eq!((game.sprites.len(), game.sprites.draw_count()), (2000, 1));
    let colors: HashSet<_> = first.pixels.iter().collect();
    assert!(colors.len() > 10_000, "{}", colors.len());

    // The world moves, and a frame owes nothing to earlier ones of another time and size.
    let later = draw(&mut game, &Frame::at(SIZE, TIME + 2.0));
    assert!(later.differences(&first, 16) > 10_000);
    draw(&mut game, &Frame::at([211, 300], TIME + 3.0));
    assert_eq!(game.sprites.draw_count(), 1);
    assert_eq!(
        draw(&mut game, &Frame::at(SIZE, TIME)).differences(&first, 0),
        0
    );
}
