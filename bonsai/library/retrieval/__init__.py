"""From a question to an answer: its terms, the ranking of passages, and the text within budget."""
