"""Topic models: arrays in, arrays out."""
