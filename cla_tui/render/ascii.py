"""Text for a terminal that has no Unicode. Each character keeps its width."""

_LIKE = {
    "-": "─–−—▔▁",
    "|": "│┃┊▏▎▕▌▐▊▉",
    "+": "✓┌┐└┘╭╮╰╯├┤┬┴┼",
    "#": "█▇▆▅▄▃▂▀",
    "*": "•●↻■◆",
    ".": "·…",
    "x": "×✗",
    "e": "ε",
    "=": "≥━",
    "/": "÷",
    "<": "≤←",
    ">": "→▸▶",
    "^": "↑",
    "v": "↓√",
}
_TABLE = str.maketrans({fancy: simple for simple, fancies in _LIKE.items() for fancy in fancies})


def to_ascii(text: str) -> str:
    return text if text.isascii() else text.translate(_TABLE).encode("ascii", "replace").decode()
