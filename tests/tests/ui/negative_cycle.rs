occurs::rules! {
    pub mod demo;
    fluent node(id: u32);
    view wins(id: u32);
    view loses(id: u32);
    wins(id) <- node(id), not loses(id);
    loses(id) <- wins(id);

    view size(total: u32);
    size(count { size(other), node(other) });

    fluent lit(id: u32);
    del lit(id) <- next lit(id + 1);
}

fn main() {}
