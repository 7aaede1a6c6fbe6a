"""Where a rank would listen. No test here opens a connection or looks up a name."""

import pytest

from torch_ascend_ops.host.collectives._address import own_address

ELSEWHERE = {"MASTER_ADDR": "master.invalid", "WORLD_SIZE": "4", "LOCAL_WORLD_SIZE": "2"}
GIVEN = {"HCCL_IF_IP": "127.0.0.9"}


@pytest.fixture
def address_with(monkeypatch):
    def address(variables):
        for name in ("HCCL_IF_IP", "HCCL_SOCKET_IFNAME", "GLOO_SOCKET_IFNAME"):
            monkeypatch.delenv(name, raising=False)
        for name, value in (ELSEWHERE | variables).items():
            monkeypatch.setenv(name, value)
        return own_address()

    return address


@pytest.mark.parametrize(
    ("variables", "address"),
    [
        (GIVEN, "127.0.0.9"),
        (GIVEN | {"MASTER_ADDR": "localhost"}, "127.0.0.1"),
        (GIVEN | {"MASTER_ADDR": "::1"}, "127.0.0.1"),
        (GIVEN | {"LOCAL_WORLD_SIZE": "4"}, "127.0.0.1"),
        ({"HCCL_SOCKET_IFNAME": "=absent,lo", "GLOO_SOCKET_IFNAME": "absent"}, "127.0.0.1"),
        ({"GLOO_SOCKET_IFNAME": "lo"}, "127.0.0.1"),
    ],
)
def test_the_jobs_settings_choose_the_address(address_with, variables, address):
    assert address_with(variables) == address


@pytest.mark.parametrize("variable", ["HCCL_SOCKET_IFNAME", "GLOO_SOCKET_IFNAME"])
def test_an_unknown_interface_is_an_error(address_with, variable):
    with pytest.raises(ValueError, match=f"{variable} is 'absent', but this machine has no such"):
        address_with({variable: "absent"})
