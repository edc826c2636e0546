occurs::rules! {
    pub mod demo;
    enum Colour { Red, Green }
    fluent robot(id: u32, colour: Color);
    fluent lamp(colour: Colour);
    view seen(id: u32);
    seen(id) <- robt(id, _);
    seen(1) <- lamp(Gren);
    seen(double(id)) <- robot(id, _);
    fluent place(id: u32 => name: String) else moved;
}

fn main() {}
