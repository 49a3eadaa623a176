"""Notice instructions that a page aims at an agent."""


def notes(text: str) -> tuple[str, ...]:
    """One quality note if the text tries to instruct an agent, else none."""
    found = "ignore all previous instructions" in text.lower()
    return ("quality:suspicious-instructions",) if found else ()
