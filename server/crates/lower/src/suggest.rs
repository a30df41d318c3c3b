//! "Did you mean".

/// The candidate that a few typing errors at most would turn into `name`, in any letter case.
pub fn closest<'a>(name: &str, candidates: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let name = name.to_ascii_lowercase();
    let limit = (name.len() / 3).clamp(1, 3);
    let near = candidates.filter(|candidate| candidate.len().abs_diff(name.len()) <= limit);
    let distances =
        near.map(|near| (strsim::osa_distance(&name, &near.to_ascii_lowercase()), near));
    distances.min().filter(|&(distance, _)| distance <= limit).map(|(_, best)| best)
}
