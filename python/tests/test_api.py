import json
import pickle
import shutil
import subprocess
import sysconfig
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from pathlib import Path

import pytest

import tfjson

GOLDEN = Path(__file__).resolve().parents[2] / "golden/terraform-1.15.5"
DATABASES = GOLDEN.parent / "terraform-1.13.5/aws-rds-secrets@aws-5.100.0"


def case(name, file="plan.bin", **options):
    return tfjson.open(GOLDEN / name / file, **options)


def plan_of(after, **change):
    change = {"actions": ["create"], "before": None, "after": "AFTER", **change}
    names = {"address": "terraform_data.a", "mode": "managed", "type": "terraform_data", "name": "a"}
    resource = {**names, "provider_name": "terraform.io/builtin/terraform", "change": change}
    text = json.dumps({"format_version": "1.2", "resource_changes": [resource]})
    return tfjson.open(text.replace('"AFTER"', after).encode())


@pytest.mark.parametrize("file", ["plan.bin", "plan.json"])
def test_changes_are_those_of_the_engine(file):
    plan = tfjson.open(DATABASES / file)
    recorded = json.loads((DATABASES / "plan.json").read_bytes())
    assert list(plan.changes) == [each["address"] for each in recorded["resource_changes"]]
    for each in recorded["resource_changes"]:
        change = plan.changes[each["address"]]
        assert (change.type, change.actions) == (each["type"], tuple(each["change"]["actions"]))
        assert change.before == each["change"]["before"]
    assert len(plan.drift) == len(recorded["resource_drift"])


def test_the_two_sides_of_a_change():
    plan = case("aws-risky-release")
    ledger = plan.changes["aws_dynamodb_table.ledger"]
    assert ledger.before["deletion_protection_enabled"] is True
    assert ledger.after["deletion_protection_enabled"] is False
    assert plan.has_changes and not plan.errored and plan.warnings == []
    assert plan.prior_state.resources["aws_dynamodb_table.ledger"].values == ledger.before


def test_a_change_has_both_the_planned_and_the_inferred_value():
    broker = case("aws-subnet-cascade").changes['module.zone["b"].aws_instance.broker']
    assert broker.after["subnet_id"] is tfjson.UNKNOWN
    assert broker.inferred["subnet_id"] == "${module.zone['b'].aws_subnet.this.id}"


def test_output_is_the_engines():
    plan = tfjson.open(DATABASES / "plan.bin")
    assert plan.json().encode() == (DATABASES / "plan.json").read_bytes()
    assert plan.text().encode() == (DATABASES / "plan.txt").read_bytes()
    assert plan.dialect == "terraform-1.13.5"


def test_numbers_are_exact_and_unknowns_are_marked():
    after = '{"input": [12345678901234567890123, 0.1, 7, null]}'
    value = plan_of(after, after_unknown={"id": True}).changes["terraform_data.a"].after
    assert value == {"id": tfjson.UNKNOWN, "input": [12345678901234567890123, Decimal("0.1"), 7, None]}
    assert [type(each) for each in value["input"][:3]] == [int, Decimal, int]
    with pytest.raises(TypeError, match="not known"):
        bool(value["id"])


def test_a_secret_compares_and_never_prints():
    after = '{"input": {"name": "db", "key": "CANARY-1", "url": "db://CANARY-1@host", "map": {"CANARY": 1}}}'
    mask = {"input": {"key": True, "map": True}}
    value = plan_of(after, after_sensitive=mask).changes["terraform_data.a"].after["input"]
    assert "CANARY" not in f"{value} {value!r} {value['key']} {value['map']['CANARY']}"
    assert type(value["name"]) is str
    assert value["key"] == "CANARY-1" and value["key"] != "other" and value["key"] in value["url"]
    assert len(value["key"]) == 8 and value["map"].reveal() == {"CANARY": 1}


def test_a_failed_assertion_prints_no_secret(pytester):
    pytester.makepyfile(f"""
        import pytest, tfjson
        plan = tfjson.open({str(GOLDEN / "aws-rds-secrets/plan.bin")!r})
        values = [change.after for change in plan.changes.values()]
        password = plan.changes["aws_db_instance.reporting"].after["password"]
        def test_scalar(): assert password == "other"
        def test_part(): assert "other" in password
        def test_list(): assert password == ["other"]
        def test_whole(): assert values == [{{}}]
        def test_rest(): assert [plan, plan.changes, plan.outputs, plan.variables] == []
        def test_state(): assert [each.values for each in plan.prior_state.resources.values()] == []
        def test_bytes(): tfjson.open(b'{{"password": "CAN' + b'ARY"')
    """)
    result = pytester.runpytest("-vv")
    result.assert_outcomes(failed=7)
    assert "(sensitive value)" in result.stdout.str() and "CANARY" not in result.stdout.str()


def test_a_state():
    state = case("state-modules", "terraform.tfstate")
    recorded = json.loads((GOLDEN / "state-modules/state.json").read_bytes())["values"]
    assert isinstance(state, tfjson.State)
    assert state.outputs == {name: output["value"] for name, output in recorded.get("outputs", {}).items()}
    for resource in recorded["root_module"].get("resources", []):
        assert state.resources[resource["address"]].values == resource["values"]
    assert any(address.startswith("module.") for address in state.resources)
    assert state.compare(case("state-modules", "state.json")).same


def test_outputs_and_deposed_objects():
    recorded = json.loads((GOLDEN / "outputs-only/plan.json").read_bytes())["output_changes"]
    found = {name: list(change.actions) for name, change in case("outputs-only").outputs.items()}
    assert found == {name: change["actions"] for name, change in recorded.items()}
    recorded = json.loads((GOLDEN / "deposed-objects/plan.json").read_bytes())["resource_changes"]
    assert len(case("deposed-objects").changes) == len(recorded)


def test_reviews_findings_and_comparisons():
    plan = case("aws-risky-release")
    [finding] = [each for each in plan.findings if each.rule == "open-ingress"]
    assert (finding.severity, finding.address, finding.line) == ("high", "aws_security_group.bastion", 8)
    assert "aws_kms_key" not in str(plan.review(addresses="aws_security_group.*"))
    assert len(plan.review().markdown(1500).encode()) <= 1500
    assert json.loads(plan.review().json())["totals"]["destroy"] == 2
    assert plan.compare(tfjson.open(plan.json().encode()))
    comparison = plan_of('{"input": 1}').compare(plan_of('{"input": 2}'))
    assert not comparison
    assert comparison.differences == [tfjson.Difference("terraform_data.a", "after.input", 1, 2)]


def test_errors_have_a_kind():
    for source, kind in [("missing.bin", "io"), (b"{", "invalid"), (b"Dear reviewer", "unsupported")]:
        with pytest.raises(tfjson.Error) as caught:
            tfjson.open(source)
        assert caught.value.kind == pickle.loads(pickle.dumps(caught.value)).kind == kind
    with pytest.raises(tfjson.Error, match="^missing.bin: "):
        tfjson.open(Path("missing.bin"))


def test_threads_share_a_plan():
    plan = case("aws-web-stack")
    with ThreadPoolExecutor(4) as pool:
        values = list(pool.map(lambda change: change.after, plan.changes.values()))
    assert values == [change.after for change in case("aws-web-stack").changes.values()]


def test_the_command_is_a_binary_in_the_wheel():
    command = shutil.which("tfjson", path=sysconfig.get_path("scripts"))
    assert not Path(command).read_bytes().startswith(b"#!")
    assert subprocess.check_output([command, "--version"], text=True).split() == ["tfjson", tfjson.__version__]
