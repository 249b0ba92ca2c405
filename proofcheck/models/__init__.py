"""Finite models: what terms mean in them, and the search for one in which a claim fails.

The entry points, each taking an `Obligation` of unfolded terms:

    evaluate.evaluate(term, model, outcome=None) -> value; raises values.Undefined or CannotTell
    replay.replay(obligation, model) -> Failure | None, the sole judge of a counterexample
    search.search(obligation, effort) -> Search(model, passed)
    instantiate.hunt(obligation) -> Model | None, by the solver on small shapes
    instantiate.verify(obligation) -> Verification(bound, complete, model, reason)
    shrink.shrink(obligation, model) -> Model
    display.describe(obligation, model) -> Counterexample; display.summary(counterexample) -> str

Every model that they return has been replayed. Behind them, each layer using those above it:

    values and meaning   values, arithmetic, sets, joint, model, closing, run, meaning_of_*
    reading hypotheses   goals, structure
    grounding            folding, space, grounding_sets, grounding, grounding_laws
    random search        dice, drafting, knobs, repair, climbing
    solver search        shapes, identities, corners, candidates
"""
