"""The agent that plays soccer. Start reading at `player.Player`."""
