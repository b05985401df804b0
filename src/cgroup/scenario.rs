//! What a scenario says under `host`, `cgroup` and `container`.

use super::{Container, Host, Version};
use crate::cluster::{Size, format};
use crate::document::{Fault, Node};

impl Host {
    pub fn of_scenario(scenario: &Node) -> Result<Self, Fault> {
        let Some(host) = scenario.get("host") else { return Ok(Self::default()) };
        host.exactly(&format::HOST)?;
        Ok(Self {
            cores: host.optional("cores", Node::whole)?,
            processors: host.optional("processors", Node::whole)?,
            vcores: None,
        })
    }
}

impl Version {
    pub fn of_scenario(scenario: &Node) -> Result<Option<Self>, Fault> {
        scenario.optional("cgroup", |version| version.read(str::parse))
    }
}

impl Container {
    pub fn of_scenario(scenario: &Node) -> Result<Option<Self>, Fault> {
        let Some(container) = scenario.get("container") else { return Ok(None) };
        let Size { memory, vcores, .. } = Size::read(container.exactly(&format::GRANTED)?)?;
        let is_opportunistic = container.optional("opportunistic", Node::boolean)?.unwrap_or(false);
        Ok(Some(Self { memory, vcores, is_opportunistic }))
    }
}
