"""The largest input that is read. Each limit keeps later work finite and its recursion shallow."""

FILE_SIZE = 2_000_000  # bytes of a file, or characters of a text
STATEMENTS = 50_000  # in one file
LINE_LENGTH = 200_000
STATEMENT_TOKENS = 30_000
DIGITS = 1_000  # in one number
NAME_LENGTH = 200
BRACKET_DEPTH = 40
BLOCK_DEPTH = 40
USE_DEPTH = 16
NAMES = 2_000  # in scope at once
HYPOTHESES = 10_000  # in force at once
TERM_DEPTH = 100  # with definitions written out
DOMAIN_DEPTH = 40  # of a declared name's domain, counting those of the names in it
TERM_SIZE = 50_000  # nodes, with definitions written out
READING_STEPS = 100_000  # to write out the definitions in one statement
DERIVATIVE_ORDER = 20
