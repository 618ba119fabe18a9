"""Lines to a tree of PARTs, articles and paragraphs. The one outline builder for Word, PDF and text."""
