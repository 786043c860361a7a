"""Recorded dialogues, as turns to replay and agents to replay them into."""
