"""The objectives of the NAO's kick and get-ups, on the real SimSpark."""
