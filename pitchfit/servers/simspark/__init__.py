"""SimSpark, whose program is `rcssserver3d`."""
