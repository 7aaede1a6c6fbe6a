"""Random numbers, dropout, and the choice of a model's next token."""
