#!/usr/bin/env python3
"""Convert another player's poses of each scene in a directory to a conformance case."""

import argparse
import json
from pathlib import Path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scene_directory", type=Path)
    parser.add_argument("pose_directory", type=Path)
    options = parser.parse_args()
    for scene in sorted(options.scene_directory.glob("*.x3d")):
        poses = json.loads((options.pose_directory / f"{scene.name}.json").read_bytes())
        case = {key: poses[key] for key in ("fps", "epoch", "frames")} | {
            "why": "The poses are those of another player.",
            "scene": scene.name,
            "tolerance": 1e-5,
            "tracks": [
                {
                    "name": track["name"],
                    "world": [[round(number, 7) for number in row] for row in track["world"]],
                }
                for track in poses["tracks"]
            ],
        }
        scene.with_suffix(".expect.json").write_text(json.dumps(case, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
