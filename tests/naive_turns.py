"""Pursuit on a graph, with every cost worked out afresh. It shares no code with the product."""


def split_mix(key, number):
    mixed = (key + (number + 1) * 0x9E3779B97F4A7C15) % 2**64
    for shift, factor in (30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB):
        mixed = (mixed ^ mixed >> shift) * factor % 2**64
    return mixed ^ mixed >> 31


def stages():
    """For each epoch: one turn in how many dares, whether weights grow, and whether they start afresh."""
    length = 16
    while True:
        for daring in 20, 50, 500:
            for epoch in range(length):
                yield daring, daring == 500, (daring, epoch) == (20, 0)
        length = min(2 * length, 65536)


class Turns:
    def __init__(self, graph, colors, seed, activity, drops, start):
        self.graph, self.count, self.activity, self.drops = graph, colors, activity, drops
        self.key, self.stages, self.epoch = split_mix(split_mix(seed, 0), 1), stages(), 0
        self.colors, self.bans, self.weights = dict(enumerate(start)), dict.fromkeys(graph, 0), {}
        self.waiting = sorted(graph, key=lambda node: (-graph.degree[node], node))

    def conflicts(self):
        return sum(self.colors[u] == self.colors[v] for u, v in self.graph.edges)

    def rewards(self):
        return [all(self.colors[u] != self.colors[v] for u in self.graph[v]) for v in sorted(self.graph)]

    def holders(self, node, color):
        return sorted(u for u in self.graph[node] if self.colors[u] == color and u not in self.waiting)

    def take(self, node, color):
        displaced = self.holders(node, color)
        self.colors[node] = color
        self.waiting = [u for u in self.waiting if u != node] + displaced
        return displaced

    def choice(self, node, draw, daring, grows):
        own, pick = self.colors[node], draw >> 40
        must = own >= self.count
        if not must and draw % 2**20 >= round(self.activity * 2**20):
            return None
        costs = {color: sum(self.weights[u] for u in self.holders(node, color)) for color in range(self.count)}
        if self.bans[node]:
            self.bans[node] -= 1
            costs = {color: cost for color, cost in costs.items() if color != own or not cost}
        least = min(costs.values())
        if grows:
            self.weights[node] = min(self.weights[node] * 17 // 16, 2**30 // max(dict(self.graph.degree).values()))
        if must or least <= self.weights[node] + 8 or (draw >> 20) % 2**20 < 2**20 // daring:
            cheapest = [color for color, cost in costs.items() if cost <= least + 8]
            return cheapest[pick * len(cheapest) >> 24 if least else 0]
        return None

    def step(self):
        daring, grows, is_afresh = next(self.stages)
        if is_afresh:
            self.weights = dict.fromkeys(self.graph, 16)
        if self.drops and self.epoch and not self.conflicts():
            self.count = max(self.colors.values())
            self.waiting += [u for u in sorted(self.graph) if self.colors[u] == self.count and u not in self.waiting]
        self.epoch += 1
        key = split_mix(self.key, self.epoch)
        for node in list(self.waiting) if self.epoch > 1 else ():
            if (color := self.choice(node, split_mix(key, 2 * node), daring, grows)) is not None:
                for other in self.take(node, color):
                    self.bans[other] = split_mix(key, 2 * other + 1) % 2**24 % 6
