// The words in an instance, the number of changes, and then each change: an index and an instance.
@group(0) @binding(0) var<storage, read> changes: array<u32>;
@group(0) @binding(1) var<storage, read_write> instances: array<u32>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    let words = changes[0];
    if id.x >= changes[1] {
        return;
    }
    let first = 2u + id.x * (words + 1u);
    for (var word = 0u; word < words; word++) {
        instances[changes[first] * words + word] = changes[first + 1u + word];
    }
}
