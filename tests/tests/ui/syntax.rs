occurs::rules! {
    pub mod demo;
    fluent robot(id);
    fluent lit(x: i32)
    fluent dim(x: i32);
    op press(x: i32) { lit(x); }
    never a <- !lit(1);
    never b <- lit(c"text");
    #[priority(1)] never c <- lit(1);
    #[allow(everything)] never d <- lit(1);
}

fn main() {}
