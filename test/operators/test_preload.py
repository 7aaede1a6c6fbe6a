import itertools
import json

import pytest
import torch

import support
from torch_ascend_ops import preload, trace
from torch_ascend_ops._cli.main import main

ENTRY = {
    "input_shape": "2,32,16,3",
    "input_type": "float",
    "output_shape": "2,16,3",
    "output_type": "float",
}
REDUCE = {"name": "Reduce", "preload_list": [ENTRY]}
KERNELS = ["aclnnReduceSum", "aclnnMean", "aclnnAmax", "aclnnAmin"]


@pytest.fixture
def write(tmp_path):
    def write(content, name="preload.json"):
        if isinstance(content, list):
            content = json.dumps({"Operations": content}, indent=2)
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return write


def reductions(*changes):
    return [{"name": "Reduce", "preload_list": [ENTRY | change for change in changes]}]


@pytest.mark.parametrize(
    ("shape", "result", "axes"),
    [
        ("2,32,16,3", "2,16,3", {"height": 1}),
        ("32,16,4", "32,4", {"width": 1}),
        ("16,16", "16", {"height": 0, "width": 1}),
    ],
)
def test_all_four_reductions_run_on_each_axis_that_fits(write, shape, result, axes):
    path = write(reductions({"input_shape": shape, "output_shape": result}))
    with trace() as calls:
        report = preload(path)
    launched = [(call.name, list(call.args[1])) for call in calls if call.name in KERNELS]
    expected = [(name, [axis]) for axis in axes.values() for name in KERNELS]
    assert [launch for launch, _ in itertools.groupby(launched)] == expected
    assert [(entry.dtype, entry.dims) for entry in report.loaded] == [(torch.float32, tuple(axes))]
    assert report.skipped == []


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_as_users_save_it(write, encoding):
    typed = reductions(
        {"input_shape": " 2, 32,, 16 ,3,;", "output_shape": "2, 16, 3", "attr_name": ""}
    )
    text = json.dumps({"Operations": typed}, indent="\t").replace("\n", "\r\n")
    path = write(text.encode(encoding), "OpConfig.JSON")
    path.chmod(0o644)
    assert preload(str(path)) == preload(write([REDUCE]))


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"input_type": "float32"}, "unknown type 'float32' (did you mean 'float'?)"),
        ({"input_type": "int8", "output_type": "int8"}, "takes float, float16, uint8, not int8"),
        ({"output_type": "uint8"}, "output_type must be float"),
        ({"input_type": "float;float"}, "1 shapes, but input_type 2 types"),
        ({"input_shape": "4,4;4,4", "input_type": "float;float"}, "one input and one output"),
        ({"input_shape": "2,32,16,5"}, "1 to 4 channels"),
        ({"input_shape": "2,32,16x,3"}, "holds '16x'"),
        ({"input_shape": "2,-1,16,3"}, "holds '-1'"),
        ({"input_shape": "2,32.0,16,3"}, "holds '32.0'"),
        ({"input_shape": "2,2147483648,16,3"}, "32-bit"),
        ({"input_shape": "2,2147483647,16,3"}, "the limit, 1 GiB"),
        ({"input_shape": ""}, "has no sizes"),
        ({"input_shape": "[2,32,16,3]"}, "cannot hold '['"),
        ({"input_shape": [2, 32, 16, 3]}, "must be a string"),
        ({"input_shape": "1," * 600}, "the limit is 1024"),
        ({"output_shape": "2,1,16,3"}, "[2, 16, 3] over height or [2, 32, 3] over width"),
        ({"attr_name": "axis", "attr_type": "int", "attr_val": "1"}, "no attributes"),
        ({"input_shapes": "1"}, "unknown key 'input_shapes' (did you mean 'input_shape'?)"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_bad_entry_is_skipped_and_the_next_loads(write, change, reason):
    report = preload(write(reductions(change, {})))
    assert [entry.index for entry in report.loaded] == [1]
    assert [(entry.name, entry.index) for entry in report.skipped] == [("Reduce", 0)]
    assert reason in report.skipped[0].reason


def test_other_operators_are_checked_for_form(write):
    uneven = ENTRY | {"attr_name": "a;b", "attr_type": "int", "attr_val": "1"}
    operations = [
        {"name": "Abs", "type": "reserved", "preload_list": [ENTRY, uneven, 5]},
        {"name": "reduce", "preload_list": [ENTRY]},
        {"name": "Exp", "preload_list": []},
    ]
    assert str(preload(write(operations))).splitlines() == [
        "skipped Abs[0]: well formed, but only Reduce is preloaded",
        "skipped Abs[1]: bad entry: attr_name, attr_type, attr_val differ in length: [2, 1, 1]",
        "skipped Abs[2]: bad entry: expected an object with "
        "'input_shape', 'input_type', 'output_shape', 'output_type'",
        "skipped reduce[0]: unknown operator (did you mean 'Reduce'?)",
        "skipped Exp: its preload_list is empty",
        "0 loaded, 5 skipped",
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", ":1:1: not JSON"),
        ('{\n"Operations": [],}', ":2:1[78]: not JSON"),
        ('```json\n{"Operations": []}\n```', ":1:1: .*code fence"),
        ('{\n  // sizes\n"Operations": []}', ":2:3: .*this is a comment"),
        (b"\x89PNG\r\n", "not JSON"),
        ("[" * 100_000, "not JSON"),
        (" " * (2**24 + 1), "the limit, 16 MiB"),
        ("[]", "the top level: expected an object"),
        ('{"operations": []}', "did you mean 'Operations'"),
        ('{"Operations": [], "Operations": []}', "comes twice"),
        ('{"Operations": {}}', "must be an array"),
        ([REDUCE, {"preload_list": []}], r"Operations\[1\]: the key 'name' is missing"),
        (
            [REDUCE, {"name": "Add"}, {"name": "Abs", "preload_list": []}],
            r"\[1\] \(Add\): .*preload_list",
        ),
        ([REDUCE, {"name": "", "preload_list": []}], r"Operations\[1\]: name is empty"),
        ([REDUCE, REDUCE], r"Operations\[1\] \(Reduce\): Operations\[0\] has this name too"),
        ([REDUCE | {"comment": ""}], r"Operations\[0\]: unknown key 'comment'"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_a_malformed_file_names_the_place_and_loads_nothing(write, content, message):
    path = write(content)
    with trace() as calls, pytest.raises(ValueError, match=rf"preload\.json.*{message}"):
        preload(path)
    assert not calls


@support.needs_shared
def test_the_sdks_own_files():
    folder = support.SHARED / "preload"
    report = preload(folder / "OpConfig.json")
    (entry,) = report.loaded
    assert (entry.shape, entry.dtype, entry.dims) == ((1, 640, 480, 1), torch.uint8, ("height",))
    assert len(report.skipped) == 56
    assert [e.name for e in report.skipped if "well formed" not in e.reason] == ["Sum", "Sum"]
    with pytest.raises(ValueError, match=r"Operations\[0\]: the key 'name' is missing"):
        preload(folder / "NotContainName.json")
    with pytest.raises(ValueError, match=r"Operations\[0\] \(Add\): .*'preload_list'"):
        preload(folder / "NotContainPreloadList.json")


def test_the_command(write, capsys):
    assert main(["preload", str(write([REDUCE]))]) == 0
    assert "Reduce[0]: float32 [2, 32, 16, 3] over height\n1 loaded" in capsys.readouterr().out
    assert main(["preload", str(write("{").with_name("absent.json"))]) == 1
    assert "absent.json" in capsys.readouterr().err
    with pytest.raises(SystemExit):
        main(["preload", "--help"])
    assert "only within a process" in " ".join(capsys.readouterr().out.split())
