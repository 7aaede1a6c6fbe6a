"""Writes operator files for tests, each in a namespace of its own."""

import itertools
import textwrap

import pytest

from torch_ascend_ops._dispatcher import registry
from torch_ascend_ops._load import files, host_kernel
from torch_ascend_ops.host.dispatch.kernel import ACLNN_KERNELS

_numbers = itertools.count()


def operator_file(folder, entries, *, namespace=None, name="ops.yaml"):
    """The entries start on line 4. Written again, a file keeps its namespace."""
    path = folder / name
    if namespace is None:
        kept = path.exists() and path.read_text().splitlines()[1].removeprefix("namespace: ")
        namespace = kept or f"user{next(_numbers)}"
    folder.mkdir(parents=True, exist_ok=True)
    body = textwrap.indent(textwrap.dedent(entries).strip("\n"), "  ")
    path.write_text(f"version: 1\nnamespace: {namespace}\noperators:\n{body}\n", "utf-8")
    return path


@pytest.fixture(autouse=True)
def forget_users_operators():
    """They last as long as the process, and one test's kernel must not stand in for another's."""
    loaded, functions = set(files._files), set(host_kernel.FUNCTIONS)
    yield
    for path in set(files._files) - loaded:
        for operator in files._files.pop(path).operators:
            registry.remove(operator)
    for name in set(host_kernel.FUNCTIONS) - functions:
        del host_kernel.FUNCTIONS[name]
        ACLNN_KERNELS.pop(f"{name}: host_kernel", None)
