from proofcheck.language.reader import Reading, expression_in


def read_expression(expression, after=""):
    """A value, set or condition, in the scope at the end of the proof text `after`."""
    reading = Reading()
    return expression_in(reading.read(after, "<text>")[1], reading.serials, expression)
