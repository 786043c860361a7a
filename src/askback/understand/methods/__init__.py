"""Concept decoders and act detectors (Young §4 and §5) that learn from annotated utterances."""
