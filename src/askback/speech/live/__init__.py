"""A call in real time: the sound device, turn-taking and interruption."""
