//! `TF_CLI_ARGS` and `TF_CLI_ARGS_show`.

use crate::support::{Run, Sandbox};

const CASE: &str = "tofu-1.11.5/sensitive-changes";

fn run(sandbox: &Sandbox, general: &str, own: &str, words: &str) -> Run {
    let mut command = sandbox.command(words);
    command.envs([("TF_CLI_ARGS", general), ("TF_CLI_ARGS_show", own)]);
    command.output().unwrap().into()
}

#[test]
fn the_command_line_wins_and_then_the_general_variable() {
    let sandbox = Sandbox::with_case(CASE);
    let (text, json) = (
        sandbox.read("plan.txt"),
        sandbox.run("show -json plan.bin").clean(),
    );
    for (general, own, words, expected) in [
        ("-json", "", "show plan.bin", &json),
        ("", "-json", "-chdir=. show plan.bin", &json),
        ("-json", "-json", "show -json plan.bin", &json),
        ("", "-json 'plan.bin'", "show", &json),
        ("-json", "-json=false", "show plan.bin", &json),
        ("-json=false", "-json", "show plan.bin", &text),
        ("-json", "-json", "show -json=false plan.bin", &text),
    ] {
        let printed = run(&sandbox, general, own, words).clean();
        assert_eq!(&printed, expected, "{general} | {own} | {words}");
    }
}

#[test]
fn what_does_not_fit_is_left_out() {
    let sandbox = Sandbox::with_case(CASE);
    let foreign = "-input=false -lock-timeout 5m -compact-warnings";
    assert_eq!(
        run(&sandbox, foreign, foreign, "show plan.bin").clean(),
        sandbox.read("plan.txt")
    );
    for words in ["show --redact plan.bin", "review plan.bin"] {
        assert_eq!(
            run(&sandbox, "-show-sensitive", "", words).clean(),
            sandbox.run(words).clean()
        );
    }
}

#[test]
fn values_are_quoted_as_in_a_shell() {
    let sandbox = Sandbox::new();
    sandbox.write("a b/main.tf", "");
    sandbox.write(
        "main.tf",
        "variable \"v\" {}\nmodule \"m\" { source = var.v }",
    );
    let printed = run(&sandbox, "-var 'v=./a b'", "", "show -json -config").clean();
    assert!(printed.contains(r#""source":"./a b""#), "{printed}");
    let message = run(&sandbox, "", "-var 'v=CANARY", "show").refused();
    assert!(message.contains("TF_CLI_ARGS_show has a quote") && !message.contains("CANARY"));
}
