occurs::rules! {
    pub mod demo;
    fact a(x: i32, y: i32) as "a(X)";
    fact b(x: i32) as "b(Y)";
    fact c(x: i32) as "c(X";
    op d(x: i32) as "does(X)" {}
}

fn main() {}
