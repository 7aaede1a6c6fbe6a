"""The host runtime from C, and its headers against those that torch_npu ships."""

import os
import re
import shlex
from pathlib import Path

import pytest
import torch_npu

from _torch_ascend_ops_boot.libraries import HOST_FOLDER
from support import ROOT, run

INCLUDE = ROOT / "kernels" / "include"
CANN_INCLUDE = Path(torch_npu.__file__).parent / "include" / "third_party" / "acl" / "inc"
CC = shlex.split(os.environ.get("CC", "cc"))
CXX = shlex.split(os.environ.get("CXX", "c++"))


def build(program, sources):
    flags = ["-std=c99", "-O1", "-Wall", "-Wextra", "-Werror", "-pthread", f"-I{INCLUDE}"]
    libraries = [f"-L{HOST_FOLDER}", "-lascend_host", f"-Wl,-rpath,{HOST_FOLDER}"]
    run([*CC, *flags, *sources, *libraries, "-o", program])
    return program


@pytest.fixture(scope="module")
def c_tests(tmp_path_factory):
    return build(tmp_path_factory.mktemp("c") / "tests", (ROOT / "test" / "c").glob("*.c"))


def test_example(tmp_path):
    program = build(tmp_path / "example", [ROOT / "examples" / "masked_fill.c"])
    assert run([program]).stdout == "-1.5 2 -1.5\n-1.5 5 -1.5\n"
    refused = run([program], check=False, TORCH_ASCEND_OPS_MEMORY="2G")
    assert "TORCH_ASCEND_OPS_MEMORY is '2G'" in refused.stderr


@pytest.mark.parametrize("capability", [None, "default"], ids=["vector", "portable"])
def test_from_c(c_tests, capability):
    assert run([c_tests], ATEN_CPU_CAPABILITY=capability).stdout == "passed\n"


def test_the_profilers_header_agrees_with_cann(tmp_path):
    ours = (INCLUDE / "ascend_host" / "acl_prof.h").read_text()
    constants = re.findall(r"\b(ACL_\w+) = (\d+)", ours)
    prototypes = re.findall(r"^acl\S+ aclprof.*?;", ours, re.S | re.M)
    assert min(len(constants), len(prototypes)) > 3
    source = tmp_path / "agreement.cpp"
    checks = (f"static_assert({name} == {value});" for name, value in constants)
    lines = '#include "acl/acl_prof.h"', 'extern "C" {', *prototypes, "}", *checks
    source.write_text("\n".join(lines))
    run([*CXX, "-std=c++17", "-fsyntax-only", f"-I{CANN_INCLUDE}", source])


def test_headers_agree_with_cann(tmp_path):
    types = (INCLUDE / "ascend_host" / "acl_types.h").read_text()
    functions = re.findall(r"\b(acl\w+)\(", (INCLUDE / "ascend_host" / "acl.h").read_text())
    constants = re.findall(r"\b(ACL_\w+) = (0x\w+|-?\d+)", types)
    structs = re.findall(r"typedef struct (\w+) \{(.*?)\}", types, re.S)
    assert min(len(functions), len(constants), len(structs)) > 3
    lines = [
        "#include <cstddef>",
        *(f'#include "acl/{name}.h"' for name in ("acl", "acl_op_compiler")),
        # CANN must declare each function. Ours then conflict with any that differ.
        *(f"using has_{name} = decltype({name});" for name in functions),
        "#define ASCEND_HOST_ACL_TYPES_H_",
        '#include "ascend_host/acl.h"',
        *(f"static_assert({name} == {value});" for name, value in constants),
    ]
    for name, body in structs:
        lines.append(f"struct our_{name} {{{body}}};")
        lines.append(f"static_assert(sizeof({name}) == sizeof(our_{name}));")
        lines += [
            f"static_assert(offsetof({name}, {field}) == offsetof(our_{name}, {field}));"
            for field in re.findall(r"(\w+)(?:\[\d+\])?;", body)
        ]
    source = tmp_path / "agreement.cpp"
    source.write_text("\n".join(lines))
    run([*CXX, "-std=c++17", "-fsyntax-only", f"-I{INCLUDE}", f"-I{CANN_INCLUDE}", source])
