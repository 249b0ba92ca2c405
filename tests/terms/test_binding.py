from random_terms import SYMBOLS

from proofcheck.terms import build
from proofcheck.terms.binding import at_outcome, bind, fresh
from proofcheck.terms.ops import Op


def test_knowing_one_member_says_nothing_of_those_under_a_binder():
    index = fresh(build.NAT, [])
    member = build.make(Op.APPLY, SYMBOLS["U"], index)
    total = bind(Op.SUM, index, build.NAT, member)
    assert at_outcome(build.mul(member, total), {member: build.TWO}) is build.mul(build.TWO, total)
