"""Benchmarks of the commands, each against a plain run of the same scene."""

from __future__ import annotations

from timing import SOLAR_SYSTEM, Bench, Table, format_ratio, run_once

ASSERTIONS = """assert = [
  { measure = "distance(Moon, Earth)", equals = 3 },
  { measure = "period(Earth)", equals = 36.5 },
  { measure = "aim_error(Moon, -x, Earth)", max = 1e-6 },
  { measure = "speed(Earth)", min = 1, max = 2 },
]
"""


def measure_options(bench: Bench) -> Table:
    """The time of `run` with an option, against a plain CSV dump of the same frames of `orbits`"""
    yield "Option", "1,000", "10,000"
    cells: dict[str, list[str]] = {}
    for count in (1_000, 10_000):
        scene, frames = bench.get_scene("orbits", count), 3_000_000 // count
        plain = bench.time_run(scene, frames)
        for option in (
            "--format jsonl", "--digits 6", "--in Star0", "--nodes Planet1",
            "--fields Star0.rotation", "--start 1e7",
        ):
            end_frame = frames + (600_000_000 if option.startswith("--start") else 0)
            seconds = bench.time_run(scene, end_frame, *option.split())
            cells.setdefault(f"`{option}`", []).append(format_ratio(seconds / plain))
    yield from ((name, *ratios) for name, ratios in cells.items())


def measure_commands(bench: Bench) -> Table:
    """The time of each command in ms, and against `run --format npy` with the default frames"""
    scenes = {
        "solar system": (SOLAR_SYSTEM, "Moon"),
        "orbits, 1,000": (bench.get_scene("orbits", 1_000), "Planet1"),
        "crowd, 10,000": (bench.get_scene("crowd"), "Joint9"),
    }
    yield "Command", *scenes
    output = bench.scene_directory / "output"
    golden, glb = output.with_suffix(".golden"), output.with_suffix(".glb")
    cells: dict[str, list[str]] = {}
    for scene, node in scenes.values():
        repeat_factor = 10 if scene == SOLAR_SYSTEM else 1
        plain = bench.time_command("run", scene, "--format", "npy", repeat_factor=repeat_factor)
        golden.unlink(missing_ok=True)
        recording, _ = run_once([bench.orrery, "diff", scene, golden, "--update"])
        timings = {"`diff --update`": recording}
        for name, arguments in {
            "`diff` with a golden": ("diff", scene, golden),
            "`diff` of two scenes": ("diff", scene, scene),
            "`measure` of a speed": ("measure", scene, f"speed({node})", "--summary"),
            "`check`": ("check", scene),
            "`tree`": ("tree", scene),
            "`explain`": ("explain", scene, node, "--at", 1),
            "`view`": ("view", scene, "-o", output.with_suffix(".html")),
            "`bake` to X3D": ("bake", scene, "-o", output.with_suffix(".x3d")),
            "`bake` to glTF, 2 s": ("bake", scene, "--duration", 2, "-o", glb),
        }.items():
            timings[name] = bench.time_command(*arguments, repeat_factor=repeat_factor)
        for name, seconds in timings.items():
            cell = f"{1e3 * seconds:.0f} ({format_ratio(seconds / plain)})"
            cells.setdefault(name, []).append(cell)
    yield from ((name, *row) for name, row in cells.items())


def measure_scaling(bench: Bench) -> Table:
    """Comparisons and suites"""
    yield "Case", "Against", "Cost"
    scene = bench.get_scene("orbits")
    dump = bench.scene_directory / "dump.csv"
    writing = bench.time_run(scene, 300, "-o", dump)
    reading = bench.time_command("diff", scene, dump)
    dump.unlink()
    yield "`diff` with a CSV of `orbits`, 10,000", "writing it", format_ratio(reading / writing)

    few, many = (
        bench.time_command("diff", doors, doors)
        for doors in (bench.get_scene("doors", count) for count in (100, 1_000))
    )
    yield "`diff` of 1,000 `doors`", "100", format_ratio(many / few)

    directory = bench.scene_directory / "suite"
    directory.mkdir(exist_ok=True)
    scene_count = 500
    for index in range(scene_count):
        (directory / f"{index}.x3d").write_bytes(SOLAR_SYSTEM.read_bytes())
    suite = directory / "suite.toml"
    suite.write_text(f'[[test]]\nscenes = ["*.x3d"]\n{ASSERTIONS}')
    process = bench.time_command("run", SOLAR_SYSTEM, "--format", "npy", repeat_factor=20)
    ratio = bench.time_command("test", suite) / (scene_count * process)
    yield "`test` of 500 solar systems, four assertions each", "500 runs", format_ratio(ratio)


def measure_events(bench: Bench) -> Table:
    """A million events for the door"""
    yield "Command", "seconds", "MiB"
    door = SOLAR_SYSTEM.with_name("door.x3d")
    events = bench.scene_directory / "million.events"
    with events.open("w") as file:
        file.writelines(f"{index / 2000} Touch.touchTime now\n" for index in range(1_000_000))
    for command, *arguments in (
        ("run", door), ("diff", door, door), ("bake", door, "-o", events.with_suffix(".glb"))
    ):
        seconds, memory = run_once([bench.orrery, command, *arguments, "--events", events])
        yield f"`{command}`", f"{seconds:.2f}", f"{memory:.0f}"


TABLES = (measure_options, measure_commands, measure_scaling, measure_events)
