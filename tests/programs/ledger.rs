// Owners: open_accounts, describe and queue, each through other collections. audit leaks.
use std::collections::{BTreeMap, HashSet, VecDeque};
use std::hint::black_box;
use std::rc::Rc;

#[inline(never)]
fn open_accounts() -> BTreeMap<u32, Box<[u8]>> {
    let mut accounts = BTreeMap::new();
    for number in 0..2000 {
        accounts.insert(number, vec![1; 400].into_boxed_slice());
    }
    accounts
}

#[inline(never)]
fn describe() -> HashSet<String> {
    (0..1500).map(|number| format!("{number:0300}")).collect()
}

#[inline(never)]
fn queue() -> VecDeque<Rc<str>> {
    let mut waiting = VecDeque::new();
    for _ in 0..1000 {
        waiting.push_back(Rc::from("q".repeat(500)));
    }
    waiting
}

#[inline(never)]
fn audit() {
    std::mem::forget(black_box(Box::new([7u8; 150])));
}

fn main() {
    let held = (open_accounts(), describe(), queue());
    for _ in 0..3000 {
        audit();
        for step in 0..3000 {
            black_box(step);
        }
    }
    std::mem::forget(black_box(held));
}
