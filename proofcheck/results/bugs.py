"""What the user is told when proofcheck itself raises. A bug costs one step or one submission."""


def as_a_bug(error: BaseException) -> str:
    return f"proofcheck failed here, which is a bug ({type(error).__name__}: {error})"
