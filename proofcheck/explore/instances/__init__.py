"""Finite models of a step's hypotheses that a reader can adjust. Each part uses those above it:

setting    the step as a question about models, and the one test of its hypotheses
sheets     a model held as tables, so that one number can change while its structure stays
dials      the numbers in a sheet that can be changed
turning    changing one while the hypotheses stay true
values     what each line of the chain comes to
drafts     models drawn at random, and made worth looking at
finding    a typical instance, a tight one, and the counterexample
"""
