"""Tables of tracks, as trackers and spreadsheets save them."""
