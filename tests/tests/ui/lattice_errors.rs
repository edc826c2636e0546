occurs::rules! {
    pub mod declared;
    fluent best(node: u32 => min cost: u64);
}

occurs::rules! {
    pub mod not_monotone;
    fact edge(from: u32, to: u32, weight: i64);
    view distance(node: u32 => min cost: i64);
    distance(0, 0);
    distance(to, weight - cost) <- distance(from, cost), edge(from, to, weight);
}

occurs::rules! {
    pub mod mixed_cycle;
    fact edge(from: u32, to: u32);
    view distance(node: u32 => min cost: u32);
    view candidate(node: u32, cost: u32);
    candidate(0, 0);
    candidate(to, cost + 1) <- distance(from, cost), edge(from, to);
    distance(node, cost) <- candidate(node, cost);
}

fn main() {}
