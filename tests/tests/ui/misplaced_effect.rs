occurs::rules! {
    pub mod demo;
    fact floor(x: i32);
    fluent lit(x: i32);
    view dark(x: i32);
    op pave(x: i32) {
        add floor(x);
        del dark(x);
        set lit(x);
    }
    lit(0);
    pave(1);
    floor(x) <- lit(x);
}

fn main() {}
