import pytest

from research.sandbox import run_python


async def test_code_sees_its_inputs_and_the_standard_modules():
    result = await run_python("import statistics\nprint(statistics.mean(tables['a']))", {"tables": {"a": [1, 2, 6]}})
    assert (result.output, result.error) == ("3\n", "")


@pytest.mark.parametrize(
    ("code", "error"),
    [
        ("while True: pass", "TimeoutError"),
        ("x = 'a' * 10**9", "MemoryError"),
        ("print('a' * 10**5)", "MemoryError"),
        ("print(open('secret.txt').read())", "PermissionError"),
        ("print(1 +", "SyntaxError"),
    ],
)
async def test_code_is_stopped_at_each_cap(code, error, monkeypatch, tmp_path):
    monkeypatch.setattr("research.sandbox.MAX_SECONDS", 0.3 if error == "TimeoutError" else 10)
    (tmp_path / "secret.txt").write_text("secret", "utf-8")
    result = await run_python(code, {})
    assert error in result.error and not result.output
