"""The installed wheel, as a program uses it. mypy checks this file against the wheel's types."""

import array
import os
import pickle
import subprocess
import sys
import sysconfig
import threading
from pathlib import Path
from typing import Any

import pytest

import spirant

KERNEL = """#version 450
layout(local_size_x = 8) in;
layout(binding = 3) buffer Data { float values[]; };
void main() { values[gl_GlobalInvocationID.x] *= SCALE; }
"""
OPTIONS: spirant.CompileOptions = {"stage": "comp", "defines": {"SCALE": 2.0}}
INCLUDING = '#version 450\n#include "a.glsl"\nvoid main() {}\n'


def test_a_module_goes_through_every_tool() -> None:
    module = spirant.compile(KERNEL, **OPTIONS)
    assert type(module) is bytes
    spirant.validate(module, target="vulkan1.0")

    text = spirant.disassemble(module, raw_ids=True)
    assert spirant.assemble(text, preserve_numeric_ids=True)[20:] == module[20:]

    optimized = spirant.optimize(module, names="none")
    assert len(optimized) < len(module)
    assert spirant.reflect(optimized)["ssbos"][0]["binding"] == 3

    vertex = spirant.compile("#version 450\nvoid main() {}", name="a.vert")
    points = spirant.reflect(spirant.link(iter([module, vertex])))["entryPoints"]
    assert [point["mode"] for point in points] == ["comp", "vert"]
    assert "*= 2.0;" in spirant.preprocess(KERNEL, **OPTIONS)


def test_any_buffer_stands_for_a_module() -> None:
    module = spirant.compile(KERNEL, **OPTIONS)
    for other in (bytearray(module), memoryview(module), array.array("I", module)):
        assert spirant.disassemble(other) == spirant.disassemble(module)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "latin-1"])
def test_a_file_as_people_save_it_gives_the_same_module(tmp_path: Path, encoding: str) -> None:
    path = tmp_path / "größe.COMP"
    path.write_text(KERNEL + "// café", encoding, newline="\r\n")
    assert spirant.compile_file(path, defines={"SCALE": 2.0}) == spirant.compile(KERNEL, **OPTIONS)


@pytest.mark.skipif(sys.platform != "linux", reason="only there may a path be any bytes")
def test_a_path_need_not_be_text(tmp_path: Path) -> None:
    folder = tmp_path / os.fsdecode(b"\xff")
    folder.mkdir()
    (folder / "a.glsl").write_text("layout(binding = 0) uniform sampler2D included;")
    (folder / "main.comp").write_text(INCLUDING)
    assert "%included" in spirant.disassemble(spirant.compile_file(folder / "main.comp"))


def test_an_error_holds_its_diagnostics_and_can_be_pickled() -> None:
    with pytest.raises(spirant.SpirantError, match=r"--> scale\.comp:4:50") as raised:
        spirant.compile(KERNEL, name="scale.comp")
    [diagnostic] = raised.value.diagnostics
    assert diagnostic.code == "undeclared-name"
    assert diagnostic.place == spirant.Place("scale.comp", 4, 50, 5, "")

    copy = pickle.loads(pickle.dumps(raised.value))
    assert (str(copy), copy.diagnostics) == (str(raised.value), [diagnostic])

    with pytest.raises(spirant.SpirantError) as raised:
        spirant.validate(spirant.assemble("OpCapability Shader"))
    assert raised.value.diagnostics[0].code == "invalid-module"


def test_a_warning_points_at_its_caller_and_stays_text() -> None:
    with pytest.warns(spirant.SpirantWarning, match=r"^\\x1b\.comp:2: ") as issued:
        spirant.compile("#version 450\nvoid main() { int spare; }", name="\x1b.comp", lint=True)
    assert [warning.filename for warning in issued] == [__file__]


def test_bad_options_raise_what_python_would() -> None:
    cases: list[tuple[dict[str, Any], type[Exception]]] = [
        ({"auto_binding": True}, TypeError),
        ({"include_dirs": "shaders"}, TypeError),
        ({"defines": {"A": object()}}, TypeError),
        ({"defines": {"A": float("nan")}}, ValueError),
        ({"target": "direct3d"}, ValueError),
    ]
    for options, error in cases:
        with pytest.raises(error):
            spirant.compile(KERNEL, **options)


def test_files_are_read_only_when_asked_for(tmp_path: Path) -> None:
    (tmp_path / "a.glsl").write_text("int included;")
    source = f'#version 450\n#include "{(tmp_path / "a.glsl").as_posix()}"\nvoid main() {{}}'
    with pytest.raises(spirant.SpirantError, match="neither `include_dirs` nor `include`"):
        spirant.compile(source, stage="comp")
    assert "int included;" in spirant.preprocess(INCLUDING, include_dirs=[tmp_path])


def test_a_callable_comes_before_the_folders(tmp_path: Path) -> None:
    (tmp_path / "a.glsl").write_text("int hidden;")
    (tmp_path / "b").write_text("int from_disk;")
    requests = []

    def include(request: spirant.IncludeRequest) -> spirant.Source | None:
        requests.append(request)
        return spirant.Source("lib/a.glsl", "#include <b>") if request.is_relative else None

    text = spirant.preprocess(INCLUDING, name="a.vert", include=include, include_dirs=[tmp_path])
    assert "from_disk" in text and "hidden" not in text
    assert requests == [("a.glsl", True, "a.vert", 1), ("b", False, "lib/a.glsl", 2)]


def test_what_a_callable_raises_is_the_cause() -> None:
    library: dict[str, str] = {}
    with pytest.raises(spirant.SpirantError, match=r"KeyError\('a.glsl'\)") as raised:
        spirant.preprocess(INCLUDING, include=lambda request: library[request.name])
    assert isinstance(raised.value.__cause__, KeyError)

    with pytest.raises(SystemExit):
        spirant.preprocess(INCLUDING, include=lambda _: sys.exit(1))


def test_compiling_releases_the_lock() -> None:
    source = KERNEL.replace("*= SCALE;", "= 1;" + "values[0] += 1;" * 20_000)
    has_finished = threading.Event()

    def work() -> None:
        spirant.compile(source, stage="comp")
        has_finished.set()

    # With so long an interval, the other thread runs until it gives the lock up by itself.
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        thread = threading.Thread(target=work)
        thread.start()
        assert not has_finished.is_set()
    finally:
        sys.setswitchinterval(interval)
    thread.join()
    assert has_finished.is_set()


def test_the_command_gives_the_same_module() -> None:
    arguments = ["compile", "-fshader-stage=comp", "-DSCALE=2.0", "-", "-o", "-"]
    installed = os.path.join(sysconfig.get_path("scripts"), "spirant")
    for command in ([installed], [sys.executable, "-I", "-m", "spirant"]):
        output = subprocess.check_output([*command, *arguments], input=KERNEL.encode())
        assert output == spirant.compile(KERNEL, **OPTIONS)
