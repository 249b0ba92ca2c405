"""What sympy suggests is believed only once it has been differentiated back."""

from paired_claims import is_proved

from proofcheck.proving.calculus import antiderivatives
from proofcheck.terms.build import power

INTEGRAL = "integral(1/((x^2 + 1) (x^2 + 9)), x, 0, 1)"


def test_a_wrong_suggestion_proves_nothing(monkeypatch):
    offered = []

    def lie(_, variable):
        offered.append(variable)
        return power(variable, 2)

    monkeypatch.setattr(antiderivatives, "suggested_antiderivative", lie)
    assert not is_proved("", f"{INTEGRAL} = 1")
    assert offered


def test_a_right_one_does():
    assert is_proved("", f"{INTEGRAL} = (pi/4 - arctan(1/3)/3)/8")
