//! `show -json -config` and `-module`.

use serde_json::Value;

use crate::support::{Run, Sandbox};

const CONFIG: &str = "show -json -config";

fn at(run: Run, pointer: &str) -> Value {
    assert_eq!(run.code, 0, "{}", run.stderr);
    let document: Value = serde_json::from_str(&run.stdout).unwrap();
    document.pointer(pointer).unwrap().clone()
}

#[test]
fn later_variables_win() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "main.tf",
        "variable \"v\" {}\nmodule \"m\" { source = \"./${var.v}\" }",
    );
    let chooses = |flags: &str, name: &str| {
        sandbox.write(&format!("{name}/main.tf"), "");
        let mut command = sandbox.command(&format!("{CONFIG} {flags}"));
        let run = command.env("TF_VAR_v", "environment").output().unwrap();
        assert_eq!(
            at(run.into(), "/root_module/module_calls/m/source"),
            format!("./{name}")
        );
    };
    assert!(
        sandbox
            .run(CONFIG)
            .refused()
            .contains("`var.v` is not set; set it with -var")
    );
    chooses("", "environment");
    sandbox.write("terraform.tfvars", "v = \"tfvars\"");
    chooses("", "tfvars");
    sandbox.write("a.auto.tfvars.json", r#"{"v": "auto"}"#);
    chooses("", "auto");
    sandbox.write("x.tfvars", "v = \"file\"");
    chooses("-var v=flag -var-file=x.tfvars", "file");
    chooses("-var-file x.tfvars -var=v=flag", "flag");
}

#[test]
fn a_variable_of_a_collection_type_is_an_expression() {
    let sandbox = Sandbox::new();
    sandbox.write("a/main.tf", "");
    sandbox.write(
        "main.tf",
        "variable \"v\" { type = list(string) }\nmodule \"m\" { source = var.v[0] }",
    );
    let run = sandbox.run(r#"show -json -config -var v=["./a"]"#);
    assert_eq!(at(run, "/root_module/module_calls/m/source"), "./a");
    let message = sandbox.run("show -json -config -var CANARY").refused();
    assert!(message.contains("NAME=VALUE") && !message.contains("CANARY"));
}

#[test]
fn remote_modules_come_from_the_manifest() {
    let sandbox = Sandbox::new();
    sandbox.write("main.tf", "module \"m\" { source = \"acme/net/aws\" }");
    assert!(
        sandbox
            .run(CONFIG)
            .refused()
            .contains("main.tf:1: module \"m\" is not installed")
    );
    let alone = sandbox.run("show -json -module=.");
    assert_eq!(
        at(alone, "/root_module/module_calls/m/source"),
        "acme/net/aws"
    );

    sandbox.write("data/modules/m/main.tf", "output \"o\" { value = 7 }");
    sandbox.write("data/modules/modules.json", r#"{"Modules":[{"Key":"m","Source":"registry.opentofu.org/acme/net/aws","Dir":"data/modules/m"}]}"#);
    let run = || {
        Run::from(
            sandbox
                .command(CONFIG)
                .env("TF_DATA_DIR", "data")
                .output()
                .unwrap(),
        )
    };
    assert_eq!(
        at(
            run(),
            "/root_module/module_calls/m/module/outputs/o/expression/constant_value"
        ),
        7
    );
    sandbox.write("main.tf", "module \"m\" { source = \"acme/database/aws\" }");
    assert!(run().refused().contains("another source"));
}

#[test]
fn cycles_and_fans_reach_a_limit() {
    let sandbox = Sandbox::new();
    sandbox.write("main.tf", "module \"m\" { source = \"./\" }");
    assert!(sandbox.run(CONFIG).refused().contains("may call itself"));
    for level in 0..30 {
        let call = |name| format!("module \"{name}\" {{ source = \"../{}\" }}\n", level + 1);
        sandbox.write(&format!("{level}/main.tf"), call("a") + &call("b"));
    }
    sandbox
        .write("30/main.tf", "")
        .write("main.tf", "module \"m\" { source = \"./0\" }");
    assert!(
        sandbox
            .run(CONFIG)
            .refused()
            .contains("more module calls than the limit")
    );
}

#[test]
fn a_syntax_error_has_a_place_and_no_value() {
    let sandbox = Sandbox::new();
    sandbox.write("m/main.tf", "locals {\n  password = \"CANARY\" 1\n}\n");
    let message = sandbox.run("show -json -module=m").refused();
    assert!(
        message.contains("m/main.tf:2: ") && message.contains("password = \"…\""),
        "{message}"
    );
}

#[test]
fn the_lock_file_implies_the_registry() {
    let sandbox = Sandbox::new();
    sandbox.write("main.tf", "resource \"null_resource\" \"a\" {}");
    let name = || {
        at(
            sandbox.run("show -json -module=."),
            "/provider_config/null/full_name",
        )
    };
    assert_eq!(name(), "registry.opentofu.org/hashicorp/null");
    sandbox.write(
        ".terraform.lock.hcl",
        "provider \"registry.terraform.io/hashicorp/null\" {\nversion = \"3.2.4\"\n}\n",
    );
    assert_eq!(name(), "registry.terraform.io/hashicorp/null");
}

#[test]
fn needs_json_and_some_files() {
    let sandbox = Sandbox::new();
    assert!(sandbox.run("show -config").refused().contains("--json"));
    assert!(sandbox.run("show -module=.").refused().contains("--json"));
    assert!(
        sandbox
            .run(CONFIG)
            .refused()
            .contains("no configuration files")
    );
}

#[test]
fn bare_carriage_returns_are_named() {
    for name in ["other.tf", "terraform.tfvars"] {
        let sandbox = Sandbox::new();
        sandbox.write("main.tf", "").write(name, "# note\rv = 1\r");
        assert!(
            sandbox
                .run(CONFIG)
                .refused()
                .contains(&format!("{name}: its lines end in CR"))
        );
    }
}

#[test]
fn sources_use_functions_paths_and_the_workspace() {
    let sandbox = Sandbox::with_fixture("encrypted/early");
    assert_eq!(sandbox.run(CONFIG).clean(), sandbox.read("config.json"));
    sandbox.write(".terraform/environment", "blue");
    assert_eq!(
        at(
            sandbox.run(CONFIG),
            "/root_module/module_calls/chosen/source"
        ),
        "./modules/blue"
    );
}

#[test]
fn a_source_with_no_value_says_why() {
    let sandbox = Sandbox::new();
    for (source, cause) in [
        ("uuid()", "tfjson lacks the function `uuid`"),
        ("file(\"CANARY\")", "`file` found no file at that path"),
        ("try(var.v, \"./a\")", "`var.v` is not set"),
        ("local.a", "`local.a` depends on itself"),
    ] {
        let module = format!("module \"m\" {{ source = {source} }}");
        sandbox.write(
            "main.tf",
            format!("variable \"v\" {{}}\nlocals {{ a = local.a }}\n{module}"),
        );
        let message = sandbox.run(CONFIG).refused();
        assert!(
            message.contains(cause) && !message.contains("CANARY"),
            "{message}"
        );
    }
}
