//! Measures the arbiter against a bare pipe, in one run: `cargo bench --bench speed [PART]...`
//!
//! It prints figures beside their targets and judges nothing, since they depend on the machine.
//! The engines that it needs are this same executable, run again with `role`.

mod clocks;
mod containment;
mod memory;
mod rig;
mod roles;
mod rules;
mod threads;
mod throughput;
mod tournament;

const PARTS: [(&str, fn()); 10] = [
    ("moves", throughput::moves),
    ("rules", rules::cost),
    ("clock", clocks::error),
    ("hang", clocks::hang),
    ("flood", memory::flood),
    ("crowded", containment::crowded),
    ("burner", containment::burner),
    ("sandbox", containment::sandbox_cost),
    ("threads", threads::scaling),
    ("tournament", tournament::round_robin),
];

fn main() {
    let words: Vec<String> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    if let [role, rest @ ..] = &words[..]
        && role == "role"
    {
        return roles::play(rest);
    }
    for (name, measure) in PARTS {
        if words.is_empty() || words.iter().any(|word| word == name) {
            println!("\n{name}");
            measure();
        }
    }
}
