"""Draws Playloom's own items, such as a coin or a potion."""

from xml.sax.saxutils import quoteattr

from .things import load_table


def drawing(name: str) -> str:
    """Returns an item's SVG shapes, 36 units square. items.toml explains the notation."""
    return "".join(map(_shape, load_table("items")[name]["shapes"]))


def _shape(text: str) -> str:
    style, _, path = text.partition("M")
    colour, *width = style.split()
    paint = f'fill="{colour}"'
    if width:
        paint = (
            f'fill="none" stroke="{colour}" stroke-width="{width[0]}" '
            'stroke-linecap="round" stroke-linejoin="round"'
        )
    return f"<path {paint} d={quoteattr('M' + path)}/>"
