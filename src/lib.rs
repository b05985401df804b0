pub mod diagnostic;
pub mod hadoop;
pub mod settings;
