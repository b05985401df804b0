//! The sizes that `cgroup`'s flags name, from request to row.

use super::Flags;
use super::host::{MOST_CORES, Sheet};
use crate::cgroup::{Container, Grant, Node};
use crate::cluster::Size;
use crate::cluster::format;
use crate::diagnostic::words::count;
use crate::document::Node as Document;
use crate::error::{CgroupError, NameError, Unreadable};
use crate::hadoop::{Calculator, MEMORY, VCORES, keys};
use crate::input::{ClusterSource, Input};
use crate::queues::{Config, Queue};
use crate::render::cgroup::Row;

fn possible(container: Container) -> Result<Container, Unreadable> {
    match container {
        Container { vcores, .. } if !(1..=MOST_CORES.into()).contains(&vcores) => {
            Err(CgroupError::Vcores { vcores, most: MOST_CORES }.into())
        }
        Container { memory, .. } if !(1..=i32::MAX.into()).contains(&memory) => {
            Err(CgroupError::Memory { memory, most: i32::MAX }.into())
        }
        _ => Ok(container),
    }
}

/// A scenario's `container`.
pub fn of_scenario(source: &ClusterSource) -> Result<Option<Container>, Unreadable> {
    let read = |node: &Document| {
        let Size { memory, vcores, .. } = Size::read(node.exactly(&format::GRANTED)?)?;
        Ok(Container {
            memory,
            vcores,
            is_opportunistic: node.optional("opportunistic", Document::boolean)?.unwrap_or(false),
        })
    };
    source.document().optional("container", read).map_err(|fault| source.located(fault))?.map(possible).transpose()
}

impl Flags {
    /// Lists are paired, and a lone value stands for each.
    pub(super) fn sizes(&self) -> Result<Vec<Container>, Unreadable> {
        let length = self.vcores.len().max(self.memory.len());
        if [self.vcores.len(), self.memory.len()].iter().any(|&own| own > 1 && own < length) {
            return Err(CgroupError::UnevenLists.into());
        }
        let pick = |all: &[i64], at: usize, usual| all.get(at).or(all.first()).copied().unwrap_or(usual);
        let size = |at| Container {
            memory: pick(&self.memory, at, 1024),
            vcores: pick(&self.vcores, at, 1),
            is_opportunistic: self.opportunistic,
        };
        (0..length).map(size).map(possible).collect()
    }

    /// With no `config`, the sizes are granted already.
    pub(super) fn add_sizes(
        &self,
        sheet: &mut Sheet,
        sizes: &[Container],
        input: &Input,
        config: Option<&Config>,
    ) -> Result<(), Unreadable> {
        let groups = input.nodes.as_ref().map_or(&[][..], |nodes| nodes.groups());
        let mut kinds: Vec<Option<i32>> = groups.iter().map(|group| Some(group.size.vcores as i32)).collect();
        kinds.sort();
        kinds.dedup();
        if kinds.len() > 1 && !self.beside.is_empty() {
            return Err(CgroupError::UnequalNodes.into());
        }
        let kinds = if kinds.is_empty() { vec![None] } else { kinds };
        let largest = kinds[kinds.len() - 1];
        let node = match sheet.node(largest) {
            Ok(node) => node,
            Err(fault) => {
                sheet.add(Err(fault));
                return Ok(());
            }
        };
        let memory = groups.iter().map(|group| group.size.memory).max().or(node.site.node_memory());
        let grant = config.map(|config| {
            let mut largest = config.cluster.types.zero().map(|_| i64::MAX);
            (largest[MEMORY], largest[VCORES]) = (memory.unwrap_or(i64::MAX), node.vcores.into());
            Ok::<_, Unreadable>(Grant { config, queue: self.leaf(config)?, node: largest })
        });
        let grant = grant.transpose()?;
        let beside = self.beside.iter().map(|crowd| {
            let size = possible(Container { memory: 1, vcores: crowd.vcores.into(), is_opportunistic: false })?;
            Ok((size, Some(crowd.count)))
        });
        let one = (!self.beside.is_empty()).then_some(1);
        let all: Vec<_> = sizes.iter().map(|&size| Ok((size, one))).chain(beside).collect::<Result<_, Unreadable>>()?;
        for (at, &(asked, count)) in all.iter().enumerate() {
            let granted = grant.as_ref().map_or(Ok((asked, Vec::new())), |it| it.of(asked));
            // Of its neighbours only the vcores are known.
            let shown = |size: Container| if at < sizes.len() { size } else { Container { memory: 0, ..size } };
            let fits = |own: &&Option<i32>| {
                **own == largest || granted.as_ref().is_ok_and(|(it, _)| Some(it.vcores as i32) <= **own)
            };
            for &vcores in kinds.iter().filter(fits) {
                sheet.add(granted.clone().and_then(|(size, mut steps)| {
                    steps.retain(|step| at < sizes.len() || step.keys[0].name != keys::MINIMUM_MB.name);
                    let asked = grant.as_ref().map(|_| shown(asked));
                    Ok(Row { asked, grant: steps, ..sheet.granted(shown(size), vcores, count)? })
                }));
            }
        }
        self.add_company(sheet, &node, config, memory)
    }

    /// What others on the node mean for these. `memory` is the node's.
    fn add_company(
        &self,
        sheet: &mut Sheet,
        node: &Node,
        config: Option<&Config>,
        memory: Option<i64>,
    ) -> Result<(), Unreadable> {
        let is_shared = !self.beside.is_empty();
        let answer = &mut sheet.answer;
        let held: i64 = answer
            .rows
            .iter()
            .filter(|row| !row.written.container.is_opportunistic)
            .map(|row| row.written.container.vcores * i64::from(row.count.unwrap_or(1)))
            .fold(0, if is_shared { i64::saturating_add } else { i64::max });
        let counts_vcores = config.map(|config| config.calculator() == Calculator::Dominant);
        if held > node.vcores.into() {
            let text = format!("that is {}, and the node has {}", count(held, "vcore"), node.vcores);
            match counts_vcores {
                Some(true) => {
                    return Err(CgroupError::Overbooked { held, vcores: node.vcores }.into());
                }
                Some(false) => {}
                None => answer.remarks.push(format!("No scheduler that counts vcores places this: {text}.")),
            }
        }
        if is_shared {
            let crowd: Vec<_> = answer.rows.iter().map(|row| (row.count.unwrap_or(1), &row.written)).collect();
            let portions = node.divide(&crowd);
            answer.rows.iter_mut().zip(portions).for_each(|(row, portion)| row.portion = Some(portion));
        } else if let Some((config, row)) = config.filter(|_| counts_vcores == Some(false)).zip(answer.rows.last()) {
            answer.remarks.extend(row.node.overbooking(
                &row.written,
                memory,
                config.cluster.minimum_allocation[MEMORY],
            ));
        }
        Ok(())
    }

    fn leaf<'c>(&self, config: &'c Config) -> Result<Option<&'c Queue>, Unreadable> {
        match self.queue.as_ref().map(|name| config.named(name)).transpose().map_err(Unreadable)? {
            Some(queue) if !queue.is_leaf() => Err(NameError::NotALeaf { path: queue.path.clone() }.into()),
            leaf => Ok(leaf),
        }
    }
}
