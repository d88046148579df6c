"""Generates scenes on demand, and times programs."""

from __future__ import annotations

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import make_event_scene
import make_scene

Command = Sequence[object]
Table = Iterator[tuple[str, ...]]
BENCH_DIRECTORY = Path(__file__).parent
SOLAR_SYSTEM = BENCH_DIRECTORY.parent.parent / "scenes" / "solar_system.x3d"


@dataclass(frozen=True)
class Report:
    """The output of `play` and of the peers."""

    load_ms: float
    ns: float
    checksum: float


@dataclass(frozen=True)
class Bench:
    build_directory: Path
    seed: int
    repeat_count: int

    @property
    def orrery(self) -> Path:
        return self.build_directory / "orrery"

    @property
    def scene_directory(self) -> Path:
        directory = self.build_directory / "bench-scenes"
        directory.mkdir(exist_ok=True)
        return directory

    def get_peer(self, name: str) -> Path:
        return self.build_directory / "tests" / "bench" / "peers" / f"peer_{name}"

    def get_scene(self, kind: str, node_count: int = 10_000, suffix: str = "x3d") -> Path:
        path = self.scene_directory / f"{kind}-{node_count}-{self.seed}.{suffix}"
        if path.exists():
            return path
        options = [kind, "--nodes", str(node_count)]
        if kind in make_event_scene.KINDS:
            return generate_file(path, "make_event_scene.py", *options)
        options += ["--seed", str(self.seed)]
        if kind == "glb":
            return generate_file(path, "make_glb_scene.py", *options[1:])
        if kind in make_scene.KINDS and suffix in ("x3d", "wrl"):
            return generate_file(path, "make_scene.py", *options, "--format", suffix)
        part = self.get_scene("crowd", 50).name
        return generate_file(path, "make_variant.py", *options, "--part", part)

    def collect_report(self, *command: object) -> Report:
        """The best of several runs of a program that times itself."""
        arguments = [str(argument) for argument in command]
        runs = [json.loads(subprocess.check_output(arguments)) for _ in range(self.repeat_count)]
        return Report(
            min(run["load_ms"] for run in runs),
            min(run["ns_per_transform_frame"] for run in runs),
            runs[0]["checksum"],
        )

    def time_library(self, scene: Path, frame_count: int, *options: object) -> Report:
        play = self.build_directory / "tests" / "play"
        return self.collect_report(play, scene, frame_count, *options)

    def time_process(self, *command: object, repeat_factor: int = 1) -> float:
        """The best wall time of the whole process in seconds, with its output discarded."""
        return min(run_once(command)[0] for _ in range(self.repeat_count * repeat_factor))

    def time_command(self, *arguments: object, repeat_factor: int = 1) -> float:
        return self.time_process(self.orrery, *arguments, repeat_factor=repeat_factor)

    def time_run(self, scene: Path, frame_count: int, *options: object) -> float:
        return self.time_command("run", scene, "--frames", frame_count, *options)


def generate_file(path: Path, script: str, *arguments: object) -> Path:
    """Stores the standard output of a script of this directory."""
    partial = path.with_suffix(".partial")
    with partial.open("w") as file:
        command = [sys.executable, "-B", str(BENCH_DIRECTORY / script), *map(str, arguments)]
        subprocess.run(command, stdout=file, check=True)
    return partial.rename(path)


def run_once(command: Command) -> tuple[float, float]:
    """Returns the wall time in seconds, and the peak memory in MiB."""
    arguments = [str(argument) for argument in command]
    discard = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_WRONLY, 0) for stream in (1, 2)]
    start = time.perf_counter()
    child = os.posix_spawn(arguments[0], arguments, os.environ, file_actions=discard)
    _, status, usage = os.wait4(child, 0)
    elapsed = time.perf_counter() - start
    if status != 0:
        raise SystemExit(f"failed: {' '.join(arguments)}")
    return elapsed, usage.ru_maxrss / 1024


def require_same_poses(name: str, ours: Report, theirs: Report, tolerance: float = 1e-7) -> None:
    if abs(ours.checksum - theirs.checksum) > tolerance * ours.checksum:
        raise SystemExit(f"{name} has the checksum {theirs.checksum}, not {ours.checksum}")


def choose_frame_count(node_count: int, pose_count: int = 24_000_000) -> int:
    """The count is odd, so that no timer ends a cycle in the last frame."""
    return max(pose_count // node_count, 16) + 1


def format_ratio(ratio: float) -> str:
    return f"{ratio:.2f}x" if ratio < 3 else f"{ratio:.1f}x"
