attempt(0).
