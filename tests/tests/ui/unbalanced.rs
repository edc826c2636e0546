occurs::rules! {
    pub mod demo;
    include "unbalanced.rules";
}

fn main() {}
