"""Denoising. A picture of a few levels votes among them, and in a photo each value is kept or replaced."""
