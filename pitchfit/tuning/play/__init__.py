"""The objectives of the kicks, the steering and the get-ups, in process."""
