occurs::rules! {
    pub mod demo;
    fluent lit(x: i32);
    op press(x: i32) { add lit(x) <- prev lit(x - 1); }
    never a(x) <- next lit(x);
    never b(x) <- prev press(x);
    never at end c(x) <- press(x);
}

fn main() {}
