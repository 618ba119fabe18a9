"""Files to rows. Nothing else writes paragraphs."""
