//! The abbreviations that a page explains. It is searched for them, so that it explains just those that it uses.

/// The words to look for, and the sentence that explains them.
const ALL: [(&[&str], &str); 9] = [
    (
        &["AM", "AMs"],
        "An AM is an ApplicationMaster, the first container of an application, which asks for the others.",
    ),
    (&["vc", "vcore", "vcores"], "A vc, or vcore, is a virtual core, YARN's unit of CPU."),
    (&["ACL", "ACLs"], "An ACL is an access control list of users and groups."),
    (&["RM", "RMs"], "The RM is the ResourceManager."),
    (&["NM", "NMs"], "An NM is a NodeManager."),
    (&["HA"], "HA is high availability, with a standby ResourceManager."),
    (&["FIFO", "fifo"], "FIFO is first in, first out."),
    (&["p95"], "p95 is the 95th percentile."),
    (&["Mi", "Gi", "Ti"], "Mi, Gi and Ti are MB, GB and TB, each 1024 of the one before."),
];

const WEIGHT: &str = "A capacity such as 2w is a weight, which counts against the weights of the queue's siblings.";

/// The sentences for the abbreviations in the text of `markup`.
pub fn explained(markup: &str) -> Vec<&'static str> {
    let mut is_used = [false; ALL.len()];
    let mut has_weight = false;
    let texts = markup.split('<').map(|tag| tag.split_once('>').map_or(tag, |(_, text)| text));
    for word in texts.flat_map(|text| text.split(|c: char| !c.is_alphanumeric() && c != '_')) {
        let unit = word.trim_start_matches(|c: char| c.is_ascii_digit());
        has_weight |= unit == "w" && unit != word;
        if let Some(at) = ALL.iter().position(|(words, _)| words.contains(&unit)) {
            is_used[at] = true;
        }
    }
    let used = ALL.iter().zip(is_used).filter(|&(_, is_used)| is_used);
    used.map(|((_, sentence), _)| *sentence).chain(has_weight.then_some(WEIGHT)).collect()
}
