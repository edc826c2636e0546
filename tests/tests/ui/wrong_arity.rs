occurs::rules! {
    pub mod demo;
    enum Shape { Circle(u32) }
    fluent robot(id: u32 => x: i32);
    fluent shape(shape: Shape);
    fn next_to(x: i32) -> i32 { x + 1 }
    never a <- robot(1);
    never b <- shape(Circle(1, 2));
    never c <- robot(_, next_to(1, 2));
}

fn main() {}
