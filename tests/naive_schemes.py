"""One automaton of each scheme, written plainly from its definition. Nothing here comes from the package."""

import numpy as np

from tests import naive

ACTIVITY, ENVIRONMENT = 11, 12


class Linear:
    def __init__(self, count, params, affinity):
        self.chances, self.params = [1 / count] * count, params

    def learn(self, action, grade, neighbors):
        rewarded, penalized = (
            np.array(naive.learn(self.chances, action, verdict, self.params.alpha, self.params.beta))
            for verdict in (True, False)
        )
        self.chances = grade * rewarded + (1 - grade) * penalized


class Tsetlin:
    def __init__(self, count, params, affinity):
        self.chances, self.depth, self.deepest = [1 / count] * count, 1, params.depth

    def learn(self, action, reward, neighbors):
        count = len(self.chances)
        if not reward and self.depth == 1:
            self.chances = [(other != action) / (count - 1) for other in range(count)]
        else:
            self.depth = min(self.depth + 1, self.deepest) if reward else self.depth - 1
            self.chances = [float(other == action) for other in range(count)]


class Pursuit:
    def __init__(self, count, params, affinity):
        self.chances, self.alpha, self.affinity = [1 / count] * count, params.alpha, affinity
        self.rewards, self.tries = [1] * count, [2] * count

    def learn(self, action, reward, neighbors):
        self.rewards[action] += int(reward)
        self.tries[action] += 1
        if self.tries[action] == (4 if self.affinity else 32768):
            self.rewards[action] //= 2
            self.tries[action] //= 2
        estimates = [
            rewards / tries + self.affinity * neighbors.count(other)
            for other, (rewards, tries) in enumerate(zip(self.rewards, self.tries, strict=True))
        ]
        best = [abs(estimate - max(estimates)) < 1e-9 for estimate in estimates]
        self.chances = [p + self.alpha * (one / sum(best) - p) for p, one in zip(self.chances, best, strict=True)]


SCHEMES = {"linear": Linear, "tsetlin": Tsetlin, "pursuit": Pursuit}
