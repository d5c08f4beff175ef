"""The scene-graph logs of SimSpark and rcsssmj: a full scene now and then, and diffs between."""
