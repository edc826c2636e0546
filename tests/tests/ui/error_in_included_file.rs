occurs::rules! {
    pub mod demo;
    include "invalid.rules";
}

fn main() {}
