"""One step of a chain, or one round of trades, in words, for slow motion."""

from collections.abc import Hashable, Sequence
from math import inf
from string import ascii_uppercase

from eigentree.chains import Move, Trade, node_name
from eigentree.figures import label

_MOST_CHOICES = 4


def narrate(move: Move, nodes: Sequence[Hashable]) -> tuple[str, str]:
    """What was proposed, with its change in energy and its chance, and then the decision."""
    if move.proposed is None or move.removed is None:
        return "There is no other tree to move to.", "The tree stays."

    def named(node: int) -> str:
        return f"({label(node_name(nodes[node]))})"

    child, parent, cut, left = map(named, move.proposed + move.removed)
    size = f"{len(move.subtree):,} node{'s' * (len(move.subtree) > 1)}"
    change = _change(move.change or 0)
    if move.kernel == "gibbs":
        likeliest = sorted(move.choices, key=lambda choice: -choice[1])[:_MOST_CHOICES]
        odds = ", ".join(f"{named(node)} {chance:.2g}" for node, chance in likeliest)
        more = ", …" * (len(move.choices) > _MOST_CHOICES)
        outcome = f"Drew {parent}" if move.accepted else "Drew the same parent"
        return (
            f"Gibbs: cut off {child}, a subtree of {size}. Each parent’s chance: {odds}{more}.",
            f"{outcome}, with probability {move.probability:.2g}. {change}.",
        )
    if move.kernel == "pivot" and move.proposed == move.removed:
        return f"Pivot: add {child}–{parent}. That edge is in the tree already.", "The tree stays."
    if move.kernel in ("swap", "pivot"):
        closes = f"which closes a cycle of {len(move.cycle):,} edges"
        action = f"{move.kernel.title()}: add {child}–{parent}, {closes}, and remove {cut}–{left}."
    else:
        action = f"Reparent: cut off {child}, a subtree of {size}, and hang it on {parent}."
    if move.change is None:
        return f"{action} That is in its own subtree, so the probability is 0.", "Refused."
    if move.proposed == move.removed:
        return f"{action} That is its parent already.", "The tree stays."
    chance = (
        f"{change}, so at beta {move.beta:g} the acceptance probability is {move.probability:.2g}"
    )
    return f"{action} {chance}.", "Accepted." if move.accepted else "Refused."


def narrate_trades(trades: Sequence[Trade], replicas: Sequence[int]) -> tuple[str, str]:
    """`replicas` are those on the rungs before the trades. Each is known by a letter."""

    def pair(trade: Trade) -> str:
        return " and ".join(ascii_uppercase[replicas[trade.rung + side]] for side in (0, 1))

    if not trades:
        return "Each tree takes its own steps.", "It is no pair’s turn to trade."
    chances = ", ".join(f"{pair(trade)} {trade.probability:.2g}" for trade in trades)
    made = "; ".join(pair(trade) for trade in trades if trade.accepted)
    return (
        "Each tree takes its own steps, and then neighbours may trade: surely, if the hotter has "
        f"no more energy. Their chances: {chances}.",
        f"Traded: {made}." if made else "None traded.",
    )


def _change(change: float) -> str:
    if abs(change) == inf:
        return f"{'More' if change > 0 else 'Fewer'} nodes break the hard bound"
    figure = f"{change:+.0f}" if change == round(change) else f"{change:+.3g}"
    return f"Energy {figure.replace('-', '−')}" if change else "Energy unchanged"
