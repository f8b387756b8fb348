from pathlib import Path

PLAN = Path(__file__).resolve().parents[2] / "golden/terraform-1.13.5/aws-rds-secrets@aws-5.100.0/plan.json"


def test_a_snapshot_is_made_kept_and_broken(pytester):
    plan = pytester.path / "plan.json"
    plan.write_bytes(PLAN.read_bytes())
    pytester.makepyfile(test_db="def test_plan(tfjson_snapshot): tfjson_snapshot('plan.json')")
    file = pytester.path / "snapshots/test_db/test_plan.snap"

    missing = pytester.runpytest()
    missing.assert_outcomes(failed=1)
    assert "--tfjson-update" in missing.stdout.str() and not file.exists()
    pytester.runpytest("--tfjson-update").assert_outcomes(passed=1)
    pytester.runpytest().assert_outcomes(passed=1)
    golden = file.read_bytes()
    assert golden.startswith(b"tfjson snapshot, version 2") and b"CANARY" not in golden

    plan.write_bytes(PLAN.read_bytes().replace(b'"mysql"', b'"mariadb"'))
    changed = pytester.runpytest()
    changed.assert_outcomes(failed=1)
    assert '"mysql" -> "mariadb"' in changed.stdout.str() and "CANARY" not in changed.stdout.str()
    assert file.read_bytes() == golden


def test_tests_never_share_a_file(pytester):
    pytester.makepyfile(
        test_db=f"""
        import pytest
        PLAN = {str(PLAN)!r}
        @pytest.mark.parametrize("unit", ["a/b", "a:b"])
        def test_unit(tfjson_snapshot, unit):
            tfjson_snapshot(PLAN)
            tfjson_snapshot(PLAN, "one", addresses="aws_db_instance.*")
        def test_twice(tfjson_snapshot):
            tfjson_snapshot(PLAN)
            tfjson_snapshot(PLAN)
        """
    )
    pytester.runpytest("--tfjson-update").assert_outcomes(passed=2, failed=1)
    assert len(list(pytester.path.glob("snapshots/test_db/test_unit*.snap"))) == 4
