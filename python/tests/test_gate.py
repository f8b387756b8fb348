import json
import subprocess
import sysconfig
from pathlib import Path

import pytest

import tfjson

ROOT = Path(__file__).resolve().parents[2]
GOLDEN = ROOT / "golden/terraform-1.15.5"
RISKY = GOLDEN / "aws-risky-release/plan.bin"


def command(*words):
    program = Path(sysconfig.get_path("scripts")) / "tfjson"
    return subprocess.run([program, *words], capture_output=True, encoding="utf-8", check=False).stdout


@pytest.mark.parametrize("form", ["text", "json", "sarif", "github", "gitlab", "junit"])
def test_a_verdict_is_the_commands(form):
    policy = ROOT / "examples/policy/ten-rules"
    verdict = tfjson.Gate(policy=policy, deny="update:aws_s3*", fail_on="low").check(tfjson.search(RISKY.parent))
    assert not verdict
    assert any(finding.rule.startswith("main.") for finding in verdict.findings)
    flags = ["--policy", policy, "--deny", "update:aws_s3*", "--fail-on", "low", "--format", form]
    assert getattr(verdict, form)() == command("check", RISKY.parent, *flags)


def test_waivers_come_from_settings_and_arguments(tmp_path):
    file = tmp_path / "team.toml"
    file.write_text("ignore = ['*']\n[[waiver]]\nrule = 'open-ingress'\naddress = '*'\nreason = 'Agreed'\n")
    settings = tfjson.Settings(file)
    plan = tfjson.open(RISKY, settings=settings)
    assert json.loads(plan.review().json())["plans"][0]["ignored"] > 0
    gate = tfjson.Gate(settings=settings)
    assert not gate.check(plan)
    assert {finding.rule for finding in gate.review(plan).findings if finding.waived == "Agreed"} == {"open-ingress"}
    verdict = tfjson.Gate(waivers=[tfjson.Waiver("*", "*", "All"), tfjson.Waiver("x", "y", "None")]).check(plan)
    assert verdict.passed
    assert list(verdict.findings_by_plan) == [plan.name]
    assert verdict.warnings[-1] == "the waiver of x for y is unused: it matches no finding"


def test_what_cannot_be_judged_is_an_error(tmp_path):
    state = tfjson.open(GOLDEN.parent / "terraform-1.13.5/aws-rds-secrets@aws-5.100.0/terraform.tfstate")
    for call in [
        lambda: tfjson.Gate().check([]),
        lambda: tfjson.Gate().check(state),
        lambda: tfjson.Gate(deny="explode"),
        lambda: tfjson.Gate(builtin=False).check(tfjson.open(RISKY)),
        lambda: tfjson.search(tmp_path),
        lambda: tfjson.Settings(tmp_path / "missing.toml"),
    ]:
        with pytest.raises(tfjson.Error):
            call()


def test_list_and_get():
    file = GOLDEN / "aws-rds-secrets/plan.bin"
    plan = tfjson.open(file)
    assert plan.list() == command("list", file).splitlines()
    assert plan.list(addresses="aws_db_instance.*", only="create") == ["aws_db_instance.reporting"]
    assert plan.get("aws_db_instance.reporting.engine") == "mysql"
    password = "aws_db_instance.reporting.password"
    assert password in [place.path for place in plan.list_secrets()]
    with pytest.raises(tfjson.Error, match="is a secret"):
        plan.get(password)
    assert plan.changes["aws_db_instance.reporting"].after["password"] == plan.get(password, show_sensitive=True)


def test_moves():
    def change(name, action, before, after):
        names = {"address": f"terraform_data.{name}", "mode": "managed", "type": "terraform_data", "name": name}
        change = {"actions": [action], "before": before, "after": after}
        return {**names, "provider_name": "terraform.io/builtin/terraform", "change": change}

    values = {"input": "the-orders-database"}
    changes = [change("new", "create", None, values), change("old", "delete", values, None)]
    found = tfjson.open(json.dumps({"format_version": "1.2", "resource_changes": changes}).encode()).moves()
    assert found.blocks == found.moves == [("terraform_data.old", "terraform_data.new")]


def test_a_review_has_typed_edits_and_causes():
    plan = tfjson.open(GOLDEN / "aws-subnet-cascade/plan.bin")
    changes = {change.address: change for change in plan.review().changes if "drift" not in change.facets}
    root = changes[next(change.root_cause for change in changes.values() if change.caused_by)]
    assert "replace" in root.facets
    edit = next(edit for edit in root.edits if edit.forces_replacement)
    assert edit.path == (edit.name,)
    change = plan.changes[root.address]
    assert (edit.before, edit.after) == (change.before[edit.name], change.after[edit.name])
