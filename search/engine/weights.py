"""Every constant of the ranking. docs/ranking.md says how they were chosen."""

# BM25's saturation: how little a word's second and third occurrence add.
K1 = 1.2

# An occurrence in the text, the nearest heading, the headings above that, and the section's title.
FIELDS = (1.0, 1.5, 0.7, 1.0)
# How far length counts against a field. Long paragraphs hold more requirements, not more padding.
TEXT_LENGTH = 0.4
HEADING_LENGTH = 0.4

# These talk about requirements, and are none.
NOTE = 0.75
REFERENCE = 0.75
TITLE = 1.0
HEADING = 1.0

# The power to which the share of the query's words that a paragraph has is raised.
COVERAGE = 0.5

# A designation without its issuer or edition may be another standard.
LOOSER = 0.7
# Another word for the same thing, or a guess at what was meant.
GLOSSARY = 0.8
TYPO = 0.8

# Closeness raises a score by at most this share, for this many leaders.
CLOSENESS = 0.3
LEADERS = 50
