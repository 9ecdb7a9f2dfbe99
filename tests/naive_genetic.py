"""The genetic algorithm, written slowly and plainly. Nothing here comes from the package."""

from tests.naive import BREEDING, FIRST_RULES, TRAINING, key, play, share, starts


def partner(entry, radius):
    """The neighborhood in mirror image, with 0 and 1 exchanged."""
    return sum((1 - (entry >> place & 1)) << 2 * radius - place for place in range(2 * radius + 1))


def rule_of(genes, entries, radius, is_symmetric):
    table = dict(zip(entries, genes, strict=True))
    if is_symmetric:
        table |= {partner(entry, radius): 1 - bit for entry, bit in table.items()}
    return sum(bit << entry for entry, bit in table.items())


def child(elite, number, stream, crossover, mutation):
    size = len(elite[0])
    one, other = (elite[int(share(key(stream, 0), 2 * number + at) * len(elite))] for at in range(2))
    if crossover == "uniform":
        genes = [one[at] if share(key(stream, 1), number * size + at) < 0.5 else other[at] for at in range(size)]
    else:
        cut = 1 + int(share(key(stream, 1), number) * (size - 1))
        genes = one[:cut] + other[cut:]
    return [bit ^ (share(key(stream, 2), number * size + at) < mutation) for at, bit in enumerate(genes)]


def evolve(problem, seed, cells, ticks, cases, radius, training, population, kept, crossover, mutation, is_symmetric):
    """Each generation's fittest rule, its fitness, and the mean fitness."""
    entries = [at for at in range(2 ** (2 * radius + 1)) if not is_symmetric or at < partner(at, radius)]
    first, size = key(seed, 0, FIRST_RULES), len(entries)
    genomes = [
        [int(share(key(first, 0), number * size + at) < share(key(first, 1), number)) for at in range(size)]
        for number in range(population)
    ]
    for generation in range(1, 1000):
        drawn, scores = list(starts(key(seed, 0, TRAINING, generation), problem, training, cells, cases)), []
        rules = [rule_of(genes, entries, radius, is_symmetric) for genes in genomes]
        for number, rule in enumerate(rules):
            played = [play(problem, [rule] * cells, radius, start, ticks) for start in drawn]
            scores.append((sum(solved for _, solved in played), sum(sum(points) for points, _ in played), number))
        scores.sort(reverse=True)
        yield rules[scores[0][2]], scores[0][0] / cases, sum(score[0] for score in scores) / (cases * population)
        elite, stream = [genomes[score[2]] for score in scores[:kept]], key(seed, 0, BREEDING, generation + 1)
        genomes = elite + [child(elite, number, stream, crossover, mutation) for number in range(population - kept)]
