//! Guesses what a mistyped name was meant to be.

/// The likely name among `known`, or else a list of them.
pub fn hint(typed: &str, known: &[&str]) -> String {
    const LONGEST: usize = 64;
    const LISTED: usize = 24;
    let letters = |name: &str| name.to_lowercase().chars().take(LONGEST).collect::<Vec<_>>();
    let typed = letters(typed);
    let scored = known.iter().map(|name| (distance(&typed, &letters(name)), name));
    match scored.min_by_key(|&(distance, _)| distance) {
        Some((distance, name)) if distance <= typed.len().div_ceil(4) => {
            format!("did you mean \"{name}\"?")
        }
        _ if known.len() > LISTED => format!("expected one of {}, …", known[..LISTED].join(", ")),
        _ => format!("expected one of {}", known.join(", ")),
    }
}

/// The fewest letters to add, drop, change or swap with a neighbour to make `a` into `b`.
fn distance(a: &[char], b: &[char]) -> usize {
    let mut cost = vec![vec![0; b.len() + 1]; a.len() + 1];
    for i in 0..=a.len() {
        for j in 0..=b.len() {
            cost[i][j] = if i == 0 || j == 0 {
                i + j
            } else {
                let changed = cost[i - 1][j - 1] + usize::from(a[i - 1] != b[j - 1]);
                let plain = changed.min(cost[i - 1][j] + 1).min(cost[i][j - 1] + 1);
                let swapped = i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1];
                if swapped { plain.min(cost[i - 2][j - 2] + 1) } else { plain }
            };
        }
    }
    cost[a.len()][b.len()]
}
