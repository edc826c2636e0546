//! "Did you mean" suggestions, by edit distance.

/// Returns the candidate that `name` is the smallest typo of. A tie goes to the least string.
///
/// ```
/// use occurs_support::find_suggestion;
///
/// assert_eq!(find_suggestion("faceDwon", ["face_up", "face_down"]), Some("face_down"));
/// assert_eq!(find_suggestion("x", ["x", "y"]), None);
/// ```
pub fn find_suggestion<'c>(
    name: &str,
    candidates: impl IntoIterator<Item = &'c str>,
) -> Option<&'c str> {
    let others = candidates.into_iter().filter(|candidate| *candidate != name);
    let typos = others.filter_map(|candidate| Some((measure_typo(name, candidate)?, candidate)));
    typos.min().map(|(_, candidate)| candidate)
}

/// Returns the edit distance if `name` can be a typo of `candidate`: at most one edit for each
/// four bytes of `name`, rounded up, and fewer edits than bytes.
pub fn measure_typo(name: &str, candidate: &str) -> Option<usize> {
    let max_distance = name.len().div_ceil(4).min(name.len().saturating_sub(1));
    Some(compute_edit_distance(name, candidate)).filter(|distance| *distance <= max_distance)
}

/// Returns the optimal string alignment distance, ignoring case and underscores.
pub fn compute_edit_distance(left: &str, right: &str) -> usize {
    let normalize = |text: &str| text.replace('_', "").to_lowercase();
    strsim::osa_distance(&normalize(left), &normalize(right))
}
