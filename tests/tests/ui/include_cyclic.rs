occurs::rules! {
    pub mod demo;
    include "cyclic_one.rules";
}

fn main() {}
