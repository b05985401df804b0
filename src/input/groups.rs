//! Users and their groups, which only the cluster's directory knows.

use std::path::Path;

use super::files;
use crate::error::{FormError, Unreadable};
use crate::settings::File;

pub type Membership = (String, Vec<String>);

#[derive(Debug, thiserror::Error)]
#[error("expected USER=GROUP,…")]
pub struct NotAMembership;

/// Reads `ann=etl,bi`, or `ann : etl bi` as `hdfs groups` prints it.
pub fn membership(text: &str) -> Result<Membership, NotAMembership> {
    let (user, groups) =
        text.split_once(['=', ':']).filter(|(user, _)| !user.trim().is_empty()).ok_or(NotAMembership)?;
    let groups = groups.split(|c: char| c == ',' || c.is_whitespace()).filter(|group| !group.is_empty());
    Ok((user.trim().to_owned(), groups.map(str::to_owned).collect()))
}

pub fn read(path: &Path) -> Result<Vec<Membership>, Unreadable> {
    parse(&files::read(path)?)
}

pub(super) fn parse(file: &File) -> Result<Vec<Membership>, Unreadable> {
    let text = file.text();
    let lines = text.lines().map(str::trim).zip(1..).filter(|(line, _)| !line.is_empty() && !line.starts_with('#'));
    let why = |line: usize| FormError::Groups { file: file.name.clone(), line }.into();
    lines.map(|(line, number)| membership(line).map_err(|_| why(number))).collect()
}
