class Refusal(Exception):
    """The picture cannot be made from this result or these options. The message gives the remedy."""
