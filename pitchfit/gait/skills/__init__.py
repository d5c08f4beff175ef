"""What a robot can do besides walking: kick out of its stride, play keyframes, and get up."""
