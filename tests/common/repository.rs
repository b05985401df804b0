//! A Git repository, and the real binary in it.

use std::process::{Command, Output};

use serde_json::Value;

use super::{Directory, Run};

pub const TOOL: &str = env!("CARGO_BIN_EXE_capsched");

pub struct Repository(pub Directory);

impl Repository {
    /// These files, committed on the branch `main`.
    pub fn with(files: &[(&str, &str)]) -> Self {
        let repository = Self(Directory::with(files));
        repository.git(&["init", "--initial-branch=main"]);
        repository.commit();
        repository
    }

    pub fn command(&self, program: &str, directory: &str, arguments: &[&str]) -> Output {
        self.prepare(program, directory).args(arguments).output().unwrap()
    }

    pub fn prepare(&self, program: &str, directory: &str) -> Command {
        let mut command = Command::new(program);
        // The tests may themselves run in a hook.
        for name in ["GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE"] {
            command.env_remove(name);
        }
        command.env("GIT_CONFIG_GLOBAL", "").current_dir(self.0.file(directory));
        command
    }

    pub fn git(&self, arguments: &[&str]) -> String {
        let output = self.command(
            "git",
            "",
            &[&["-c", "user.name=test", "-c", "user.email=test@example.com"], arguments].concat(),
        );
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap()
    }

    pub fn commit(&self) {
        self.git(&["add", "."]);
        self.git(&["commit", "--message=change"]);
    }

    pub fn write(&self, name: &str, text: &str) {
        std::fs::create_dir_all(std::path::Path::new(&self.0.file(name)).parent().unwrap()).unwrap();
        std::fs::write(self.0.file(name), text).unwrap();
    }

    /// Runs capsched at the top.
    pub fn run(&self, arguments: &[&str]) -> Run {
        self.command(TOOL, "", arguments).into()
    }

    pub fn json(&self, directory: &str, arguments: &[&str]) -> (i32, Value) {
        let output = self.command(TOOL, directory, &[arguments, &["--format", "json"]].concat());
        (output.status.code().unwrap(), serde_json::from_slice(&output.stdout).unwrap_or_default())
    }
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { code: output.status.code().unwrap() as u8, stdout, stderr }
    }
}
