#![deny(warnings)]

occurs::rules! {
    pub mod demo;
    enum Colour { Red, Green }
    fluent lamp(id: u32, colour: Colour);
    fluent off(id: u32);
    view forgotten(id: u32);
    view stop(colour: Colour);
    stop(Red) <- lamp(_, _);

    never a <- lamp(id, _);
    never b <- forgotten(_);
    never c <- stop(Green);
    never d(id) <- off(id), not off(_);
    op dim { if lamp(id, _), not off(id); add off(id); }
    op dim_red { if lamp(id, Red), not off(id); del lamp(id, Red); }

    op relight(id: u32) { require recent: once[..=5] off(id); }

    #[allow(lone_variable, never_matches)]
    never e <- lamp(id, _), stop(Green);
}

// `demo` has checks, so it may be meant for search, which tries every operator.
occurs::rules! {
    pub mod without_checks;
    enum Colour { Red, Green }
    fluent lamp(id: u32, colour: Colour);
    fluent off(id: u32);
    op dim { if lamp(id, _), not off(id); add off(id); }
    op dim_red { if lamp(id, Red), not off(id); del lamp(id, Red); }
}

fn main() {}
