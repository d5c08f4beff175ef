"""An adapted config on a running server: `python experiments/robot/targets.py CONFIG PORT`.

PORT is the loopback port for agents, and the monitor's is the next. Start the server afresh, with
`--sync` and `--rules fifa`. The twin's own top speed is printed too, for comparison.
"""

import json
import sys

from pitchfit import AgentConfig
from pitchfit.agent.soccer.player import Kit
from pitchfit.evaluation.play import validation as play
from pitchfit.evaluation.walk.validation import ValidationSettings, validate
from pitchfit.gait.config import WalkFile
from pitchfit.platforms import platform_of
from pitchfit.servers.address import Address

SEED = 1
"""`adapt` validates with seed 0."""
WALKS = ValidationSettings(sprints=20, command_runs=20, seed=SEED)
PLAY = play.PlayValidation(long_kicks=10, passes=(), timed_kicks=0, get_ups=20, solos=10, seed=SEED)


def main(path: str, port: str) -> None:
    config, server = AgentConfig.load(path), Address("127.0.0.1", int(port), int(port) + 1)
    walk = WalkFile(walk=config.walk)
    # Walks first, since the server beams a robot only before kick-off.
    figures = validate(walk, config.profile, WALKS, server).metrics
    if config.play:
        kit = Kit.of(config, path)
        with platform_of(kit.walk).ground(kit, server) as ground:
            figures |= play.validate(ground, kit, PLAY).metrics
    on_twin = validate(walk, config.profile, WALKS, "in process").metrics
    figures["twin_top_speed"] = on_twin["walk_top_speed"]
    print(json.dumps(figures, indent=2))


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
