// The distance to a picture's shape, and its dilation, by an exact search of rows and then columns.
//
// A texel is *soft* if it is part of an antialiased edge: it has a clear neighbour, and alpha rises
// through it along an axis. Its coverage is then its alpha as a share of its *opacity*, the
// greatest alpha among its neighbours, so that fading a picture does not move its edges. Any other
// texel's coverage is 0 or 1. The edge lies `coverage - 0.5` texels outward from a texel's centre.
//
// All three passes write rectangles of one size. The later two read past its border as the border
// itself, which changes no result.

// Half the least alpha of an 8-bit picture.
const MIN_ALPHA = 1.0 / 510.0;
// In texels: beyond any range.
const FAR = 1024.0;

// What `coverage` wrote, for `distance_columns`.
@group(0) @binding(2) var coverages: texture_2d<f32>;

fn read(in: Fragment, position: vec2<f32>) -> vec4<f32> {
    return load_texel(in, confine(in, position));
}

fn alpha_at(in: Fragment, position: vec2<f32>) -> f32 {
    let alpha = read(in, position).a;
    let counts = alpha >= MIN_ALPHA && (IS_MIRRORED || share_inside(in, position) > 0.0);
    return select(0.0, min(alpha, 1.0), counts);
}

// How far the row at this height of a disc goes to each side.
fn half_chord(radius: f32, height: f32) -> f32 {
    // The half keeps the root of a square from being rounded down.
    return floor(sqrt(radius * radius - height * height + 0.5));
}

// A window is a run of texels as long as the disc's shortest row of more than one texel, so that a
// few windows cover any of its rows exactly. This is how far it goes to each side.
fn half_window(range: f32) -> f32 {
    return half_chord(range, range - 1.0);
}

fn is_soft(covered: f32) -> bool {
    return covered > 0.0 && covered < 1.0;
}

// Gives a texel's coverage, its alpha, the greatest alpha in the window round it, and its opacity.
@fragment
fn coverage(in: Fragment) -> @location(0) vec4<f32> {
    let center = source_position(in);
    let alpha = alpha_at(in, center);
    var covered = ceil(alpha);
    var opacity = alpha;
    if is_soft(alpha) {
        var least = alpha;
        var rises = false;
        var direction = vec2(1.0, 0.0);
        // Opposite neighbours: across, along one diagonal, down, and along the other.
        for (var turn = 0; turn < 4; turn++) {
            let first = alpha_at(in, center - direction);
            let second = alpha_at(in, center + direction);
            rises = rises || (turn % 2 == 0 && (first - alpha) * (alpha - second) > 0.0);
            least = min(least, min(first, second));
            opacity = max(opacity, max(first, second));
            direction = sign(vec2(direction.x - direction.y, direction.x + direction.y));
        }
        covered = select(1.0, alpha / opacity, rises && least == 0.0);
    }
    var in_window = alpha;
    let reach = half_window(in.settings.y);
    for (var x = 1.0; x <= reach && in_window < 1.0; x += 1.0) {
        in_window = max(in_window, alpha_at(in, center - vec2(x, 0.0)));
        in_window = max(in_window, alpha_at(in, center + vec2(x, 0.0)));
    }
    return vec4(covered, alpha, in_window, opacity);
}

// Gives, within a texel's row:
// x: how far off the nearest texel is that is not as clear, or as covered, as this one. That is
//    negative from a covered texel, and zero from a soft one.
// y: that texel's coverage.
// z: the greatest alpha within the range.
// w: that texel's opacity.
@fragment
fn distance_rows(in: Fragment) -> @location(0) vec4<f32> {
    let center = source_position(in);
    let range = in.settings.y;
    let window = half_window(range);
    var greatest = read(in, center + vec2(range - window, 0.0)).z;
    for (var x = window - range; x < range - window; x += 2.0 * window + 1.0) {
        greatest = max(greatest, read(in, center + vec2(x, 0.0)).z);
    }

    let own = read(in, center);
    if is_soft(own.x) {
        return vec4(0.0, own.x, greatest, own.w);
    }
    let side = 1.0 - 2.0 * own.x;
    for (var x = 1.0; x <= range && greatest > 0.0; x += 1.0) {
        let left = read(in, center - vec2(x, 0.0));
        let right = read(in, center + vec2(x, 0.0));
        if left.x != own.x || right.x != own.x {
            let nearer = select(left, right, side * right.x > side * left.x);
            return vec4(side * x, nearer.x, greatest, nearer.w);
        }
    }
    return vec4(side * FAR, own.x, greatest, 0.0);
}

fn coverage_at(in: Fragment, position: vec2<f32>) -> vec4<f32> {
    return textureLoad(coverages, vec2<i32>(confine(in, position)), 0);
}

// The greatest alpha on the row of a disc whose middle is at `center`.
fn greatest_on_chord(in: Fragment, center: vec2<f32>, reach: f32) -> f32 {
    if reach == 0.0 {
        return coverage_at(in, center).y;
    }
    let window = half_window(in.settings.y);
    var greatest = coverage_at(in, center + vec2(reach - window, 0.0)).z;
    for (var x = window - reach; x < reach - window; x += 2.0 * window + 1.0) {
        greatest = max(greatest, coverage_at(in, center + vec2(x, 0.0)).z);
    }
    return greatest;
}

// What a search has found so far.
struct Found {
    // Euclidean and chessboard, without their sign.
    distances: vec2<f32>,
    // The greatest alpha in the disc and in the square.
    alphas: vec2<f32>,
}

// Adds a row to the search. `side` is 1 outside the shape and -1 inside.
fn search_row(in: Fragment, center: vec2<f32>, y: f32, side: f32, found: Found) -> Found {
    let position = center + vec2(0.0, y);
    let row = read(in, position);
    // In a row that starts on the other side of the edge, the nearest texel is the first.
    let x = max(side * row.x, 0.0);
    let past_edge = select(side * (row.y - 0.5), 0.5, side * row.x < 0.0);
    var distances = vec2(length(vec2(x, y)), max(x, abs(y))) - past_edge;
    let range = in.settings.y;
    let reach = half_chord(range, y);
    var in_disc = found.alphas.x;
    if row.z > in_disc && row.x <= reach {
        in_disc = max(in_disc, greatest_on_chord(in, position, reach));
    }

    if past_edge < 0.5 && abs(row.x) < FAR {
        // A soft edge may come nearer in the next texel.
        if distances.x < found.distances.x + 1.0 {
            let next = vec2(x + 1.0, 0.0);
            let left = side * (coverage_at(in, position - next).x - 0.5);
            let right = side * (coverage_at(in, position + next).x - 0.5);
            distances.x = min(distances.x, length(vec2(next.x, y)) - max(left, right));
        }
        // Round it the disc is a true circle, and not one made of whole texels.
        if side > 0.0 {
            in_disc = max(in_disc, row.w * saturate(range + 0.5 - distances.x));
        }
    } else if x > reach {
        // A hard edge is either within the range or not seen at all, which keeps pixel art crisp.
        distances.x = FAR;
    }
    return Found(min(found.distances, distances), vec2(in_disc, max(found.alphas.y, row.z)));
}

// Gives the field: see `FieldLayout`.
@fragment
fn distance_columns(in: Fragment) -> @location(0) vec4<f32> {
    let center = source_position(in);
    let range = in.settings.y;
    let side = select(1.0, -1.0, read(in, center).x < 0.0);
    var found = search_row(in, center, 0.0, side, Found(vec2(range + 0.5), vec2(0.0)));
    for (var y = 1.0; y <= range; y += 1.0) {
        if all(found.alphas == vec2(1.0)) && y - 0.5 >= found.distances.x {
            break;
        }
        found = search_row(in, center, y, side, search_row(in, center, -y, side, found));
    }
    return vec4(side * found.distances, found.alphas);
}
