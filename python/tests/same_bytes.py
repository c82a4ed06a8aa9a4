"""Checks that every build of spirant writes the same modules.

The executables are compared with the installed Python package and the npm package in `web/`. An
input is a list of glslc command lines, or a `.jsonl` file of the judge's cases. Each job is
compiled without the optimizer and with it.
"""

import argparse
import contextlib
import json
import os
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import spirant

NODE_SCRIPT = Path(__file__).resolve().parents[2] / "web/testing/compile-jobs.ts"
LEVELS = ("-O0", "-O")


class Job(NamedTuple):
    """One compilation. Its paths start at the current folder."""

    name: str
    file: str
    flags: list[str]


def jobs_of_list(path: Path) -> Iterator[Job]:
    base = os.path.relpath(path.parent)
    for line in filter(None, path.read_text().splitlines()):
        words = shlex.split(line, comments=True)
        flags = [word for word in words if word.startswith("-") and not word.startswith("-O")]
        flags = [f"-I{base}/{flag[2:]}" if flag.startswith("-I") else flag for flag in flags]
        for file in (word for word in words if not word.startswith("-")):
            yield Job(line, f"{base}/{file}", flags)


def jobs_of_cases(path: Path) -> Iterator[Job]:
    """Writes out the cases that give a module, with glslc's flags in place of glslang's."""
    for line in path.read_bytes().splitlines():
        case = json.loads(line)
        if case["expect"] == "reject" or {"-V", "-G"}.isdisjoint(case["flags"]):
            continue

        folder = Path(os.path.relpath(tempfile.mkdtemp(dir=".")))
        main = f"case.{case['stage']}"
        for name, text in {main: case["source"], **case.get("files", {})}.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(text.encode())

        flags = []
        for flag in case["flags"]:
            if flag.startswith("vulkan"):
                flags.append(f"--target-env={flag}")
            elif flag.startswith("spirv"):
                flags.append(f"--target-spv=spv{flag[5:]}")
            elif flag in ("-G", "--amb", "--aml"):
                same = {"--amb": "-fauto-bind-uniforms", "--aml": "-fauto-map-locations"}
                flags.append(same.get(flag, "--target-env=opengl"))
        yield Job(case["id"], str(folder / main), flags)


def as_call(job: Job, output: str) -> dict[str, Any]:
    """The job as the packages take it."""
    defines: dict[str, str] = {}
    options: dict[str, Any] = {"defines": defines}
    folders = []
    for flag in job.flags:
        name, _, value = flag.partition("=")
        if flag.startswith("-D"):
            defines[name[2:]] = value
        elif flag.startswith("-I"):
            folders.append(flag[2:])
        else:
            options |= {
                "-O0": {"optimize": "none"},
                "-O": {"optimize": "performance"},
                "-fshader-stage": {"stage": value},
                "--target-env": {"target": value},
                "--target-spv": {"spirv_version": value[3:]},
                "-fauto-bind-uniforms": {"auto_bindings": True},
                "-fauto-map-locations": {"auto_locations": True},
            }[name]
    return {"file": job.file, "output": output, "folders": folders, "options": options}


def run_all(jobs: list[Job], folder: str, build: str) -> list[bytes | None]:
    """Each job's module, or `None` where it fails."""
    os.mkdir(folder)
    outputs = [f"{folder}/{index}.spv" for index in range(len(jobs))]
    calls = [as_call(job, output) for job, output in zip(jobs, outputs, strict=True)]

    if build == "Python":
        for call in calls:
            with contextlib.suppress(spirant.SpirantError):
                options = {"include_dirs": call["folders"], **call["options"]}
                module = spirant.compile_file(call["file"], ignore_warnings=True, **options)
                Path(call["output"]).write_bytes(module)
    elif build == "Node.js":
        Path("calls.json").write_text(json.dumps(calls))
        subprocess.run(["node", NODE_SCRIPT, "calls.json"], check=True)
    else:
        lines = (
            shlex.join([*job.flags, job.file, "-o", output]) + "\n"
            for job, output in zip(jobs, outputs, strict=True)
        )
        Path("jobs.list").write_text("".join(lines))
        command = [*shlex.split(build), "compile", "--jobs-file", "jobs.list"]
        subprocess.run(command, stderr=subprocess.DEVNULL, check=False)
    return [path.read_bytes() if path.exists() else None for path in map(Path, outputs)]


def compare(inputs: list[Path], executables: list[str], step: int) -> bool:
    jobs: list[Job] = []
    for path in inputs:
        found = list(jobs_of_cases(path) if path.suffix == ".jsonl" else jobs_of_list(path))
        for level in LEVELS:
            jobs += (job._replace(flags=[*job.flags, level]) for job in found[::step])

    expected = run_all(jobs, "expected", executables[0])
    count = sum(module is not None for module in expected)
    print(f"{executables[0]}: {count} modules from {len(jobs)} jobs")

    # Nearly every job is meant to compile. Failing alike would prove nothing.
    holds = count > 0.9 * len(jobs)
    for index, build in enumerate([*executables[1:], "Python", "Node.js"]):
        modules = run_all(jobs, f"build{index}", build)
        others = [job for job, a, b in zip(jobs, expected, modules, strict=True) if a != b]
        print(f"{build}: {len(others)} differ", flush=True)
        for job in others[:10]:
            print(f"  {job.name} {job.flags[-1]}")
        holds = holds and not others
    return holds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("inputs", type=lambda text: Path(text).resolve(), nargs="+")
    parser.add_argument(
        "--executable", action="append", required=True, help="a command, with a whole path"
    )
    parser.add_argument("--step", type=int, default=1, help="take only one job in so many")
    arguments = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        holds = compare(arguments.inputs, arguments.executable, arguments.step)
    sys.exit(0 if holds else 1)


if __name__ == "__main__":
    main()
