"""The ball models. The ladder holds those that are fitted, from the simplest up."""

from pitchfit.ball.models import paper, per_axis, pyramid, slide_roll, stepped

LADDER = {rung.MODEL.name: rung.MODEL for rung in (paper, slide_roll, stepped, pyramid)}
MODELS = LADDER | {per_axis.MODEL.name: per_axis.MODEL}
