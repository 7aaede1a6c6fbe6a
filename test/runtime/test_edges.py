"""The edges: input past each stated limit, a very large tensor, and exit with work pending."""

import resource
import struct
import sys
import time
from pathlib import Path

import pytest
import torch
import torchvision

from support import ROOT, run, run_python
from torch_ascend_ops import decode_jpeg, load_ops, preload, qwen2vl_preprocess

HEAD = "version: 1\nnamespace: mine\noperators:\n"
REDUCE = """{"Operations": [{"name": "Reduce", "preload_list": [{"input_shape": "%s",
    "input_type": "float", "output_shape": "%s", "output_type": "float"}]}]}"""


def refusals(folder):
    """Each is the words of a refusal, and a call that is far past that limit."""

    def saved(text, size=None):
        with (folder / "file").open("w") as file:
            file.write(text)
            file.truncate(size)
        return folder / "file"

    def preload_strictly(path):
        raise ValueError(preload(path).skipped[0].reason)

    def image(*shape):
        return torch.zeros(1, dtype=torch.uint8).expand(*shape, 3)

    jpeg = bytearray(torchvision.io.encode_jpeg(torch.zeros(3, 8, 8, dtype=torch.uint8)).tolist())
    struct.pack_into(">HH", jpeg, jpeg.index(b"\xff\xc0") + 5, 65000, 65000)
    huge_jpeg = torch.frombuffer(jpeg, dtype=torch.uint8)
    bomb = "- &a0 x\n" + "".join(f"- &a{n + 1} [{f'*a{n}, ' * 99}]\n" for n in range(12))
    wide = "- func: f(Tensor x) -> Tensor\n  kernel: aclnnF(%s)" % ("bool b, " * 1000)
    long_list = "- func: f(Tensor x, int[4000000000] n=1) -> Tensor\n  compose: m:f"
    return [
        ("larger than 4 MiB", lambda: load_ops(saved(HEAD, size=1 << 32))),
        ("nested more than 16", lambda: load_ops(saved(HEAD + "- " * 2_000_000))),
        ("nest", lambda: load_ops(saved(HEAD + " " + "[" * 4_000_000))),
        ("more than 250000 values", lambda: load_ops(saved(HEAD + bomb))),
        ("more than 250000 values", lambda: load_ops(saved(HEAD + "- a\n" * 1_000_000))),
        ("longer than 10000", lambda: load_ops(saved(HEAD + "- " + "a" * 4_000_000))),
        ("more than 62 parameters", lambda: load_ops(saved(HEAD + wide))),
        ("fixed length above 64", lambda: load_ops(saved(HEAD + long_list))),
        ("the limit, 16 MiB", lambda: preload(saved("{", size=1 << 32))),
        ("not JSON", lambda: preload(saved("[" * 16_000_000))),
        ("the limit is 1024", lambda: preload_strictly(saved(REDUCE % ("1," * 8_000_000, 1)))),
        ("the limit, 1 GiB", lambda: preload_strictly(saved(REDUCE % ("99999,99999", 99999)))),
        ("the limit is 268,435,456", lambda: decode_jpeg(huge_jpeg)),
        ("the limit is 268,435,456", lambda: decode_jpeg([huge_jpeg] * 99, device="cpu")),
        ("for a side is 65535", lambda: qwen2vl_preprocess(image(70000, 70000))),
        ("aspect ratio", lambda: qwen2vl_preprocess(image(9999, 300, 65000))),
        ("67108864 pixels", lambda: qwen2vl_preprocess(image(60000, 60000), max_pixels=1 << 40)),
        ("4294967296 values", lambda: qwen2vl_preprocess(image(9999, 980, 980))),
    ]


def refuse_each_under_a_cap(folder):
    torch.set_num_threads(1)
    torch.zeros(1).npu()
    cases = refusals(Path(folder))
    mapped = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (mapped + (256 << 20),) * 2)
    with pytest.raises(MemoryError):
        bytearray(512 << 20)
    for words, call in cases:
        start = time.process_time()
        with pytest.raises((ValueError, RuntimeError), match=words):
            call()
        assert time.process_time() - start < 10, words


def test_each_limit_is_refused_quickly_under_a_memory_cap(tmp_path):
    code = "import sys, runtime.test_edges as edges; edges.refuse_each_under_a_cap(sys.argv[1])"
    run([sys.executable, "-c", code, tmp_path], cwd=ROOT / "test")


def test_a_tensor_of_more_than_two_to_the_31_elements():
    rows, columns = (1 << 15) + 3, (1 << 16) + 1
    x = torch.zeros(rows, columns, dtype=torch.int8, device="npu")
    by_column, by_row = torch.rand(columns) > 0.5, torch.rand(rows, 1) > 0.9
    by_row[-2:, 0] = torch.tensor([True, False])
    x.masked_fill_(by_column.npu(), 3).masked_fill_(by_row.npu(), 5)
    plain = by_column.to(torch.int8) * 3
    for part, is_filled in zip(x.split(256), by_row.split(256), strict=True):
        assert part.cpu().equal(torch.where(is_filled, 5, plain))
    # And as one long row.
    x.view(-1).masked_fill_(torch.tensor(True).npu(), 7)
    assert all(part.cpu().aminmax() == (7, 7) for part in x.split(256))
    del x, part
    torch.npu.empty_cache()


@pytest.mark.parametrize(
    "mode", [1, pytest.param(2, marks=pytest.mark.matrix("subprocess", only=True))]
)
def test_exit_with_our_launches_and_replays_in_the_queue(mode):
    result = run_python(
        """
        import faulthandler, sys, torch
        faulthandler.dump_traceback_later(300, exit=True)
        x, mask = torch.zeros(1 << 22).npu(), torch.ones(1 << 22, dtype=torch.bool).npu()
        compiled = torch.compile(lambda x: x.masked_fill(mask, 1).sum(), backend="ascend")
        print(compiled(x).item())
        for _ in range(50):
            x.masked_fill_(mask, 2)
            compiled(x)
        sys.exit(7)
        """,
        check=False,
        PLAIN_PYTHON=1,
        TASK_QUEUE_ENABLE=mode,
    )
    assert (result.returncode, result.stdout) == (7, "4194304.0\n"), result.stderr
    assert len(result.stderr.splitlines()) == 1
