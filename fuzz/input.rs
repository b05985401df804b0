//! Runs the command line that `FUZZ_COMMAND` holds, with the fuzzer's bytes as standard input and as the file `FILE`.

#![no_main]

use std::io::sink;

use capsched::cli::{self, Console};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let command = std::env::var("FUZZ_COMMAND").unwrap_or_else(|_| "check -".to_owned());
    let file = std::env::temp_dir().join(format!("capsched-fuzz-{}.json", std::process::id()));
    if command.contains("FILE") {
        std::fs::write(&file, bytes).expect("the temporary directory takes a file");
    }
    let mut console = Console {
        stdin: &mut &*bytes,
        stdout: &mut sink(),
        stderr: &mut sink(),
        progress: &mut |_| {},
        sleep: &mut |_| std::time::Duration::MAX,
        began: std::time::Duration::ZERO,
        catch_interrupt: &|_| {},
        width: None,
        wants_color: false,
        hadoop_conf_dir: None,
        is_diff_driver: false,
        remarked: Default::default(),
    };
    let words = command.split(' ').map(|word| if word == "FILE" { file.clone().into() } else { word.into() });
    cli::run(["capsched".into()].into_iter().chain(words), &mut console);
});
