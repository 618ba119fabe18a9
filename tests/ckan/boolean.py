"""Random boolean queries as people type them, each with the set that it means."""

import random


def random_queries(count, sets, universe, seed=1):
    """`sets` gives, for each word or phrase, the datasets that hold it."""
    chance = random.Random(seed)

    def operand(depth):
        if depth and chance.random() < 0.3:
            text, found = alternatives(depth - 1)
            text = f"({text})"
        else:
            text = chance.choice(sorted(sets))
            found = sets[text]
        sign = chance.choices(["", "+", "-", "NOT "], [12, 1, 2, 2])[0]
        return sign + text, universe - found if sign in ("-", "NOT ") else found

    def run(depth):
        text, found = operand(depth)
        for _ in range(chance.choice([0, 0, 1, 1, 2])):
            more, also = operand(depth)
            text, found = text + chance.choice([" ", " AND "]) + more, found & also
        return text, found

    def alternatives(depth):
        runs = [run(depth) for _ in range(chance.choice([1, 2, 2, 3]))]
        return " OR ".join(text for text, _ in runs), set().union(*(found for _, found in runs))

    queries = {}
    while len(queries) < count:
        text, found = alternatives(2)
        # Without an operator they are plain words, of which the portal requires only most.
        if any(mark in text for mark in ("AND", "OR", "NOT", "+", "-", '"')):
            queries[text] = found
    return queries
