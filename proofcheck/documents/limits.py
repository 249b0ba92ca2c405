"""The most of a document that is read. Beyond each, only the part concerned is lost."""

NOTEBOOK_SIZE = 100_000_000  # bytes. Most of a notebook is the pictures among its outputs
FORMULA_LENGTH = 20_000  # characters
MACRO_DEPTH = 24
MACRO_LENGTH = 20_000  # characters that one use may produce
MACROS_IN_ALL = 4_000_000  # characters
INPUTS = 500
INPUT_DEPTH = 16
ENVIRONMENT_DEPTH = 40
SENTENCE_FORMULAS = 40  # after which a new sentence is taken to begin
SENTENCE_WORDS = 1_000  # characters between two formulas, of which the middle is left out
STATEMENTS = 200  # in force at once. The oldest lapse
EQUATIONS = 40  # of those, that define no name
