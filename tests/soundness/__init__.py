"""Generated claims, judged by the checker and by an oracle that shares no code with it.

`truths/` holds true statements. `generator.py` puts random terms into them, `edits.py` spoils them,
and `layouts.py` sets them out as proofs. `oracle.py` looks for models in which a step fails, and
`harness.py` compares. Only `checker.py` imports proofcheck.
"""
