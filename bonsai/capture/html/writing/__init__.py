"""From blocks, through plain HTML and a converter, to Markdown."""
