"""The ring, explained."""

from cla_tui.evolving.notation import table_size
from cla_tui.evolving.parameters import RingParameters


def lesson(params: RingParameters) -> str:
    return f"""\
## A ring that evolves its rules

A ring has {params.cells} cells, each in state 0 or 1. At each **tick**, every cell looks at itself and at
{params.radius} on each side, and its **rule** gives its next state.
A rule is a table of {table_size(params.radius)} bits, named by reading them as a number.
Here is rule 232, "follow the majority":

```
left, self, right   111 110 101 100 011 010 001 000
next state           1   1   1   0   1   0   0   0   = 232
```

**Each cell has its own rule**, random at first. In one **generation**:

1. The ring runs {params.cases} random starts for {params.ticks} ticks each. A cell's **fitness** is its mean score.
2. **Selection** is local. A cell with no fitter neighbor keeps its rule. With one, it copies that neighbor's rule.
   With more, it takes a **crossover** of two: the first part of one table and the rest of the other.
3. **Mutation** flips each bit of a new rule with chance {params.mutation:g}.

## The two tasks

- **density**: every cell should end in the state that most cells started in. No cell can count, so this is hard,
  and no ring gets every start right. Rule 232 in every cell is the baseline to beat.
- **sync**: the whole ring should end up blinking together: all 0, all 1, all 0. A cell scores a third each for
  matching its left neighbor, matching its right one, and having just changed.

With a problem file of your own, its `starts` and `score` take the place of these.

## Reading the panels

Time runs downward. The **space-time diagram** shows one case after another, a row a tick, each with its verdict.
**Rules** gives each rule a color, a row a generation: watch a few blocks take over. **Cell fitness** shows how well
each cell did. The chart has the mean fitness, the best so far, and the best that any single rule does alone.

The result is tested on fresh cases. **precision** is the mean cell score. **solved** is the share of cases in which
the whole ring is right, which is much stricter.

The method is Moshe Sipper's cellular programming. The defaults are those of Lior Becker and Arie Ohana."""
