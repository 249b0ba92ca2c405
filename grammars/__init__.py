"""The lark grammars of statements and mathematics."""
