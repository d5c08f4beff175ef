"""Finding a robot's twin from what an agent commanded and sensed. `identify` is the way in."""
