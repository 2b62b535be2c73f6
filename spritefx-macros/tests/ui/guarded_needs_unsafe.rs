fn trust(description: spritefx::describe::Description) -> spritefx::Effect {
    spritefx::Effect::guarded(description)
}

fn main() {
    let _ = trust;
}
