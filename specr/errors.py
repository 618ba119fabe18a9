"""Refusals that code below the API raises. `specr.api.failures` turns them into replies."""


class Refusal(Exception):
    """Its text is written for the caller. Pages show `plain`, which names no id, parameter or tool."""

    def __init__(self, sentence: str, *, plain: str = "") -> None:
        super().__init__(sentence)
        self.plain = plain or sentence


class NotFound(Refusal):
    pass


class NotPermitted(Refusal):
    pass


class InvalidInput(Refusal):
    def __init__(self, sentence: str, field: str = "", *, plain: str = "") -> None:
        super().__init__(sentence, plain=plain)
        self.field = field


class ChoiceNeeded(InvalidInput):
    """A name that fits several things, or none. `choices` are names by id; `advice` is for programs."""

    def __init__(
        self,
        problem: str,
        field: str,
        choices: dict[str, str],
        *,
        advice: str = "",
        unlisted: int = 0,
        plain: str = "",
    ) -> None:
        listed = ", ".join(f"{name} ({key})" for key, name in choices.items())
        more = f", and {unlisted} more" if unlisted > 0 else ""
        sentence = f"{problem}; {advice}." if advice else f"{problem}."
        sentence += f" The choices: {listed}{more}." if choices else ""
        super().__init__(sentence, field, plain=plain or f"{problem}.")
        self.choices = choices


def gone(thing: str) -> str:
    """What a caller may not see is answered as what does not exist."""
    return f"This {thing} does not exist, or you have no access to it."
