"""What is made from finished runs: the video and the feed."""
