"""How summaries and figures name the game."""

from kingme._core import Rules


def game_name(rules: Rules) -> str:
    """Such as "8x8" for English checkers, or "6x6 Russian giveaway"."""
    variant = "" if rules.variant == "english" else f" {rules.variant.title()}"
    return f"{rules.size}x{rules.size}{variant}{' giveaway' * rules.giveaway}"
