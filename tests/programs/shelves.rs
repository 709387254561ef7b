// Owners that an optimizer inlines, several with one bare name. Each holds a different amount.
use std::collections::HashMap;
use std::hint::black_box;

struct Shelf(Vec<u64>);
struct Ledger(HashMap<u32, String>);
struct Till(Vec<u8>);

impl Shelf {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn add(&mut self, count: usize) {
        self.0.resize(count, 1);
    }
}

impl Ledger {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn add(&mut self, number: u32) {
        self.0.insert(number, "x".repeat(1000));
    }
}

trait Stock {
    fn add(&mut self);
}

impl Stock for Till {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn add(&mut self) {
        self.0.reserve(300_000);
    }
}

fn labels() -> Vec<String> {
    (0..200).map(|_| "y".repeat(1000)).collect()
}

fn main() {
    let (mut shelf, mut ledger) = (Shelf(Vec::new()), Ledger(HashMap::new()));
    let mut till = Till(Vec::new());
    shelf.add(black_box(100_000));
    for number in 0..500 {
        ledger.add(number);
    }
    till.add();
    std::mem::forget(black_box((shelf, ledger, till, labels())));
}
