"""A ring evolves to tell whether its start holds any 1."""

PRESET = {"cells": 19, "steps": 200}


def starts(rng, cases, cells):
    return rng.random((cases, cells)) < 0.04


def score(start, last, after):
    answer = start.any(axis=1, keepdims=True)
    return (last == answer) & (after == answer)
