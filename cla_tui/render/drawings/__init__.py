"""Each kind of content, drawn in terminal cells."""
