"""The learners, training as a whole, and evaluation."""
