"""ASCEND_RT_VISIBLE_DEVICES, against the examples in CANN's manual."""

import pytest

from support import run_python

pytestmark = pytest.mark.matrix("subprocess", only=True, matching="descending")


def test_it_picks_the_devices_until_the_first_is_used():
    code = """
        import os, pytest, torch

        def choose(visible, installed=""):
            os.environ.update(ASCEND_RT_VISIBLE_DEVICES=visible, TORCH_ASCEND_OPS_DEVICES=installed)
            return torch.npu.device_count()

        assert torch.npu.device_count() == 1
        os.environ["LOCAL_WORLD_SIZE"] = "8"
        lists = "5", "1,2,3", "1, 2,3", "0,1,", "0,x,2", "", "-1", "0,99999999999"
        assert [choose(visible) for visible in lists] == [1, 3, 1, 2, 1, 0, 0, 1]
        assert choose("1,3,8", installed="8") == 2
        assert choose(",".join(map(str, range(40)))) == 16

        for visible, cause in (("4", "leaves no device"), ("1,0", "ascending"), ("1,1", "each once")):
            choose(visible, installed="4")
            with pytest.raises(RuntimeError, match=f"is '{visible}'.*{cause}"):
                torch.ones(1).npu()

        choose("4,6,7")
        assert (torch.ones(2, device="npu:2") + 1).tolist() == [2, 2]
        assert choose("0") == torch.accelerator.device_count() == 3
        with pytest.raises(RuntimeError, match="ASCEND_RT_VISIBLE_DEVICES picks"):
            torch.npu.set_device(3)
    """
    run_python(code, TORCH_ASCEND_OPS_DEVICES=None)


def test_a_descending_list_is_a_finding():
    result = run_python(
        "import torch; print(torch.ones(1, device='npu:1').item())",
        ASCEND_RT_VISIBLE_DEVICES="1,0",
        TORCH_ASCEND_OPS_DEVICES=None,
        TORCH_ASCEND_OPS_STRICT=0,
    )
    assert result.stdout == "1.0\n"
    assert "<string>:1: aclrtGetDeviceCount: ASCEND_RT_VISIBLE_DEVICES is '1,0'" in result.stderr
