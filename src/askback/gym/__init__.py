"""Gymnasium environments of simulated calls. Importing this registers `askback/Dialogue-v0`."""

from askback.errors import InputError

try:
    import gymnasium
except ImportError:
    raise InputError("askback.gym needs Gymnasium: pip install 'askback[gym]'") from None

from askback.gym.environments import DialogueEnv, DialogueVectorEnv

__all__ = ["ID", "DialogueEnv", "DialogueVectorEnv"]

ID = "askback/Dialogue-v0"

gymnasium.register(
    ID, entry_point="askback.gym:DialogueEnv", vector_entry_point="askback.gym:DialogueVectorEnv"
)
