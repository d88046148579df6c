"""Benchmarks of loading, posing and the event cascade."""

from __future__ import annotations

from timing import (
    SOLAR_SYSTEM, Bench, Table, choose_frame_count, format_ratio, generate_file,
    require_same_poses, run_once,
)


def measure_posing(bench: Bench) -> Table:
    """Posing on one thread, in ns per transform and frame, and as a speed against the GLM loop"""
    yield "Scene", "GLM loop", "blocks", "blocks, AVX2", "`step()`", "`run --format npy`"
    for kind, count in (("orbits", 10_000), ("crowd", 10_000), ("crowd", 100), ("city", 10_000)):
        scene, frames = bench.get_scene(kind, count), choose_frame_count(count)
        peer = bench.collect_report(bench.get_peer("glm"), scene, frames, "--skip-static")
        reports = [
            bench.time_library(scene, frames, *options)
            for options in ((), ("--instruction-set", "avx2"), ("--step",))
        ]
        for report in reports:
            require_same_poses("the GLM loop", report, peer)
        npy = ("--format", "npy", "--threads", 1)
        dump = bench.time_run(scene, frames + 1, *npy) - bench.time_run(scene, 1, *npy)
        costs = [*(report.ns for report in reports), 1e9 * dump / (count * frames)]
        cells = (f"{ns:.3g} ({format_ratio(peer.ns / ns)})" for ns in costs)
        yield f"{kind}, {count:,}", f"{peer.ns:.3g}", *cells


def measure_cascade(bench: Bench) -> Table:
    """The cascade, in ns per node and frame, and as a speed against the GLM loop on `orbits`"""
    yield "Scene", "library", "`run --format npy`"
    peer = bench.collect_report(bench.get_peer("glm"), bench.get_scene("orbits"), 601)
    frames = 601
    for kind, count in (
        ("damper", 5_000), ("chaser", 5_000), ("proximity", 5_000),
        ("scripts", 1_000), ("one_script", 5_000),
    ):
        scene = bench.get_scene(kind, count)
        # Each ProximitySensor has a second Transform, which `play` counts.
        library = bench.time_library(scene, frames).ns * (2 if kind == "proximity" else 1)
        npy = ("--format", "npy", "--threads", 1)
        dump = bench.time_run(scene, frames + 1, *npy) - bench.time_run(scene, 1, *npy)
        costs = (library, 1e9 * dump / (count * frames))
        yield f"{kind}, {count:,}", *(f"{ns:.0f} ({format_ratio(peer.ns / ns)})" for ns in costs)


def measure_skinning(bench: Bench) -> Table:
    """Skinning with four influences, in ns per vertex and frame, and against the GLM loop"""
    yield "Vertices", "GLM loop", "1 thread", "2 threads"
    for count in (10_000, 100_000):
        scene = bench.scene_directory / f"skin-{count}.x3d"
        generate_file(scene, "make_skinned_scene.py", "--vertices", count)
        frames = choose_frame_count(count, 100_000_000)
        peer = bench.collect_report(bench.get_peer("skinning"), scene, frames)
        cells = []
        for threads in (1, 2):
            options = ("--vertices", "--format", "npy", "--threads", threads)
            seconds = bench.time_run(scene, frames + 1, *options)
            ns = 1e9 * (seconds - bench.time_run(scene, 1, *options)) / (count * frames)
            cells.append(f"{ns:.3g} ({format_ratio(peer.ns / ns)})")
        yield f"{count:,}", f"{peer.ns:.3g}", *cells


def measure_runtimes(bench: Bench) -> Table:
    """orrery's speed against scene graphs, at 10,000 transforms"""
    yield "Scene", "Coin3D", "OpenSceneGraph"
    for kind in ("orbits", "crowd", "city"):
        scene, frames = bench.get_scene(kind), 31
        vrml = bench.get_scene(kind, suffix="wrl")
        coin = bench.collect_report(bench.get_peer("coin"), vrml, frames)
        osg = bench.collect_report(bench.get_peer("osg"), scene, frames)
        same_frames = bench.time_library(scene, frames)
        require_same_poses("Coin3D", same_frames, coin, 1e-3)
        require_same_poses("OpenSceneGraph", same_frames, osg, 1e-3)
        ours = bench.time_library(scene, choose_frame_count(10_000))
        yield kind, f"{coin.ns / ours.ns:.0f}x", f"{osg.ns / ours.ns:.0f}x"


def measure_throughput(bench: Bench) -> Table:
    """Speeds at 10,000 transforms: loading and CSV against the GLM loop, and threads"""
    yield "Scene", "load to frame 0", "2 threads against 1", "CSV dump, all cores"
    for kind in ("orbits", "crowd", "city"):
        scene, glm = bench.get_scene(kind), bench.get_peer("glm")
        load = min(bench.time_library(scene, 1).load_ms for _ in range(3))
        peer_load = min(bench.collect_report(glm, scene, 1).load_ms for _ in range(3))
        frames = choose_frame_count(200 if kind == "city" else 10_000, 100_000_000)
        one, two = (bench.time_library(scene, frames, "--threads", count).ns for count in (1, 2))
        csv = bench.time_process(glm, scene, 299, "--csv") / bench.time_run(scene, 300)
        load_cell = f"{load:.1f} ms ({format_ratio(peer_load / load)})"
        yield kind, load_cell, format_ratio(one / two), format_ratio(csv)


def measure_variants(bench: Bench) -> Table:
    """The cost of posing other kinds of scene, against a plain one with as many transforms"""
    yield "Scene", "against", "1,000", "10,000"
    for kind, plain in (
        ("logic", "orbits"), ("aiming", "orbits"), ("proto", "orbits"), ("script", "orbits"),
        ("hanim", "crowd"), ("inline", "crowd"), ("chain", "orbits"),
    ):
        costs = [
            [
                bench.time_library(bench.get_scene(name, count), choose_frame_count(count)).ns
                for name in (kind, plain)
            ]
            for count in (1_000, 10_000)
        ]
        yield kind, plain, *(format_ratio(own / other) for own, other in costs)


def measure_formats(bench: Bench) -> Table:
    """The cost of `crowd` in other formats, against XML"""
    yield "Format", "load, 100", "load, 10,000", "posing, 10,000"
    # A glTF animation plays once, so most of these frames must be within the cycles of `crowd`.
    frames = 181
    for name in ("wrl", "html", "x3dj", "glb"):
        reports = []
        for count in (100, 10_000):
            xml = bench.get_scene("crowd", count)
            scene = bench.get_scene("crowd" if name == "wrl" else name, count, name)
            reports.append((bench.time_library(scene, frames), bench.time_library(xml, frames)))
        loads = (format_ratio(own.load_ms / xml.load_ms) for own, xml in reports)
        yield f"`.{name}`", *loads, format_ratio(reports[1][0].ns / reports[1][1].ns)


def measure_startup(bench: Bench) -> Table:
    """The whole process on the solar system, against an empty C++ program"""
    yield "Frames", "ms", "against empty"
    empty = bench.time_process(bench.build_directory / "tests" / "empty_program", repeat_factor=50)
    for name, options in (("one", ("--at", 10)), ("all", ())):
        seconds = bench.time_command("run", SOLAR_SYSTEM, *options, repeat_factor=50)
        yield name, f"{1e3 * seconds:.2f}", format_ratio(seconds / empty)


def measure_scale(bench: Bench) -> Table:
    """Large scenes, as npy on all cores"""
    yield "Scene", "seconds for 1 frame", "for 120", "MiB for 120"
    for kind, count in (
        ("chain", 100_000), ("city", 100_000), ("city", 1_000_000),
        ("orbits", 100_000), ("orbits", 1_000_000),
    ):
        scene = bench.get_scene(kind, count)
        load = bench.time_run(scene, 1, "--format", "npy")
        seconds, memory = run_once([bench.orrery, "run", scene, "--format", "npy", "--frames", 120])
        yield f"{kind}, {count:,}", f"{load:.3g}", f"{seconds:.3g}", f"{memory:.0f}"


TABLES = (
    measure_posing, measure_cascade, measure_skinning, measure_runtimes, measure_throughput,
    measure_variants, measure_formats, measure_startup, measure_scale,
)
