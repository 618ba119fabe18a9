"""From a hit to an answer: reading, standards, cross-references, registers and exports."""
