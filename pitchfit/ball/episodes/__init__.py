"""The stretches of a log in which the ball moves freely. Start reading at `finding`."""
