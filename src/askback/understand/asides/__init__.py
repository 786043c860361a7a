"""Find what a caller says beside the task. Nothing here is trained."""
