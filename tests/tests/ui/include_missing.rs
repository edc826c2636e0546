occurs::rules! {
    pub mod demo;
    include "absent.rules";
    never lost <- declared_in_that_file;
}

fn main() {}
