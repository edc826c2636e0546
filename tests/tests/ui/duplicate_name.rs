occurs::rules! {
    pub mod demo;
    enum Colour { Red, Red }
    type Colour = u8;
    type Cycle = List<Cycle>;
    fact robot(id: u32, id: u32);
    fluent robot(id: u32);
    fact big_box;
    fact bigBox;
    goal done <- big_box;
    goal done <- bigBox;
}

fn main() {}
