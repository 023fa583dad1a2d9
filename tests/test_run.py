"""What run.py makes of a failed installation. The texts are pip's and uv's."""

import pytest

import run

NOT_FOUND = "ERROR: No matching distribution found for numba==0.68.1"


@pytest.mark.parametrize(
    ("printed", "cause"),
    [
        (NOT_FOUND, "not ready-made for Python"),
        ("× No solution found when resolving dependencies:", "not ready-made for Python"),
        (
            f"WARNING: Retrying after connection broken by 'NewConnectionError(...)'\n{NOT_FOUND}",
            "connection",
        ),
        (f"SSLCertVerificationError(1, '[SSL: CERTIFICATE_VERIFY_FAILED]')\n{NOT_FOUND}", "certificate"),
        ("OSError: [Errno 28] No space left on device", "disk is full"),
        ("Something unforeseen", "reason is above"),
    ],
)
def test_the_connection_is_blamed_only_when_it_failed(printed, cause):
    advice = run.explain(printed)
    assert cause in advice
    assert ("connection" in advice) == (cause == "connection")


def test_the_slow_tests_run_only_when_all_are_asked_for():
    assert run.pytest_options(["tests/cli"])[-3:] == ["-m", "not slow", "tests/cli"]
    assert not {"-m", "--all"} & set(run.pytest_options(["--all", "-q"]))
