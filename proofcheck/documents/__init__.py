"""Notes as their authors wrote them: what they state, and which of it holds."""
