occurs::rules! {
    fact floor(x: i32);
}

fn main() {}
