"""A call in real time: the sound device, turn-taking and interruption."""

from askback.speech.extra import require_extra

require_extra("faster_whisper")  # It brings the model that detects speech.
