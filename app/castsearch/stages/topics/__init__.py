"""The topic stage: when to train, training, and publishing the result."""
