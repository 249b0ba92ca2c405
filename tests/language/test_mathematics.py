"""Each spelling beside the plain one that it must equal, and each mistake beside its message."""

import pytest
from expressions import read_expression
from lark import Lark

from proofcheck.language.reader import read_text
from proofcheck.language.statements import Invalid
from proofcheck.language.tables import grammar
from proofcheck.terms import build
from proofcheck.terms.ops import Op
from proofcheck.terms.printing import show
from proofcheck.terms.unfold import unfold

SCOPE = r"""
finite set S
set T
fix a, b, c, t, p in Real
fix n, m in Nat
fix f : Real -> Real
fix w : S -> Real
fix u, v : {1..n} -> Real
fix M : {1..n} \times {1..n} -> Real
fix s in S
fix r in T
random X, Y, Z in Real
random K in {0, 1, 2}
random L in S
random N ~ Binomial(n, p)
random U : {1..n} -> Real
event A, C
event V : {1..n}
field F, G
let q(x) = x^2 + a
let eta(x) = P(K = 1 | X = x)
let mass(x) = P(K = x)
let R(h) = E[h(X)]
let centred(W) = W - E[W]
let total(y) = sum(y i for i in {1..3})
let slope(y) = diff(y a, a)
let best(h) = argmax(h(x) for x in S)
let z_k = 1/k
let \hat g = 3
let \sigma_X = 2
"""


def read(text):
    term = read_expression(text, SCOPE)
    assert not isinstance(term, Invalid), term.message
    return term


def rows(table):
    return [tuple(map(str.strip, row.split("  ::  "))) for row in table.strip().splitlines()]


SPELLINGS = r"""
\dfrac{a}{b} + \frac12 a  ::  a/b + (1/2) a
1/2 a  ::  (1/2) a
-a^2 + a^b^c  ::  -(a^2) + a^(b^c)
ab^2 + a(b + 1)  ::  a * b^2 + a * (b + 1)
p^n(1-p) + p^nb^{-1} + a^13  ::  p^n * (1 - p) + p^n * b^(-1) + a^(13)
ae^{-ta}  ::  a * exp(-(t * a))
{n \choose m} + \binom nm  ::  binom(n, m) + binom(n, m)
\sqrt[3]{a} + √a + ½  ::  a^(1/3) + sqrt(a) + 1/2
a² − u₁·uₙ₋₁ ≤ η(a)  ::  a^2 - u(1) u(n - 1) <= eta(a)
ĝ + \widehat{g} + \sigma^2_X  ::  \hat g + \hat g + sigma_X^2
$\left| a \right| + \big|b\big| + |a| - 2|b|$  ::  abs(a) + abs(b) + abs(a) - 2 abs(b)
E[2|X| | Y]  ::  E[2 abs(X) \mid Y]
|S| + ⌊a⌋ + (a - b)^+  ::  card(S) + floor(a) + max(a - b, 0)
\sin^2 a + \log 2a \log b  ::  sin(a)^2 + log(2 a) log(b)
\log_2 a + log2(a)  ::  log(a)/log(2) + log(a)/log(2)
cosh(a) + B(a, b)  ::  (exp(a) + exp(-a))/2 + gamma(a) gamma(b)/gamma(a + b)
\sum_{i=1}^nu_i/n + 1  ::  sum(u(i)/n for i in {1..n}) + 1
\sum_{i<j} u_iv_j  ::  sum(sum(u(i) v(j) for j in {1..n} if i < j) for i in {1..n})
\sum_{1 \le i, j \le m} M_{ij}  ::  sum(M(i, j) for i in {1..m} for j in {1..m})
\sum_{0 \le k < n} k  ::  sum(k for k in {0..n - 1})
\sum_{0 < k < a} k  ::  sum(k for k in {1..ceil(a) - 1})
\sum_{k \ge 1} p^k  ::  sum(p^k for k in {1, 2, ...})
\sum_{b \neq s} w(b)  ::  sum(w(b) for b in S if b != s)
\sum_k f(k) P(K = k)  ::  sum(f(k) P(K = k) for k in {0, 1, 2})
\sum_{x : w(x) > 0} -w(x)  ::  sum(-w(x) for x in S if w(x) > 0)
\arg\max_{x \in S} w(x)  ::  argmax(w(x) for x in S)
\max_{0 \le x \le 1} x  ::  max(x for x in [0, 1])
\max_{1 \le i \le n} U_i  ::  max(U(i) for i in {1, ..., n})
\int_0^1 x + 1\,\mathrm{d}x + 2  ::  integral(x + 1, x, 0, 1) + 2
\int_0^1\int_0^x xydydx  ::  integral(integral(x y, y, 0, x), x, 0, 1)
\int_0^1 \frac{dx}{1 + x}  ::  integral(1/(1 + x), x, 0, 1)
\int_{[0,1]} eta(x)\,dP_X(x)  ::  E[eta(X) if X in [0, 1] else 0]
[ax^2]_b^c  ::  a c^2 - a b^2
f(x) \Big|_0^\infty  ::  limit(f(x), x, inf) - f(0)
\frac{\partial^2}{\partial a^2} f(a)  ::  diff(diff(f(a), a), a)
f'(2) + d/da a^2  ::  diff(f(x), x = 2) + diff(a^2, a)
\lim_{x \downarrow 0} x  ::  limit(x, x, 0^+)
forall i, j in {1..n}: u_i = u_j  ::  forall i in {1..n}: forall j in {1..n}: u(i) = u(j)
\forall x > 0, f(x) > 0 \land A  ::  forall x in (0, inf): (f(x) > 0 and A)
not A and C or A implies C implies A  ::  (((not A) and C) or A) implies (C implies A)
A iff C iff a > 0  ::  (A iff C) and (C iff a > 0)
a = 1 if b > 0 else 2  ::  a = (1 if b > 0 else 2)
\begin{cases} 1 & \text{if } A, \\ 2 & \text{otherwise.} \end{cases}  ::  1 if A else 2
e^-|a| + e^-\left(a\right) + a^- - a^+  ::  exp(-abs(a)) + exp(-a) + max(-a, 0) - max(a, 0)
\max_{i = 1, \dots, n} i  ::  max(i for i in {1..n})
forall epsilon > 0: epsilon > a  ::  forall x in (0, inf): x > a
a &= b \\  ::  a = b
\Pr[a < X \le b]  ::  P(a < X and X <= b)
P(A^c \cap C \cup \overline{C})  ::  P(not A and C or not C)
P(\bigcup_{i=1}^n V_i)  ::  P(exists i in {1..n}: V(i))
P((X, Y) = (1, 2) | (A, C))  ::  P(X = 1, Y = 2 | A, C)
P(A | 1 = X and C)  ::  P(A | X = 1, C)
E[X | \sigma(Y, A)]  ::  E[X | Y, 1{A}]
\mathbb{1}_{\{X > 0\}} + 𝟙[A] + 1_{[0,1]}(X)  ::  1{X > 0} + 1{A} + 1{X in [0, 1]}
X \perp\!\!\!\perp Y \mid Z, K  ::  independent(X, Y | Z, K)
Y \sim \mathcal{N}(X, 1)  ::  Y | X ~ Normal(X, 1)
A \cap C = \emptyset  ::  surely(A and C iff false)
A \subseteq C  ::  surely(A implies C)
E[X^2] < \infty  ::  defined(E[X^2])
eta(X) + R(q)  ::  P(K = 1 | X) + E[X^2 + a]
centred(X Y) + z_3  ::  (X Y - E[X Y]) + 1/3
sum(total(i) for i in {1..2})  ::  sum(sum(j i for i in {1..3}) for j in {1..2})
diff(q(1), a)  ::  diff(1^2 + x, x = a)
slope(a)  ::  diff(a x, x = a)
X^+-X^- + X^+ Y  ::  max(X, 0) - max(-X, 0) + max(X, 0) Y
P(¬A ∩ C ∪ ¬C)  ::  P((not A) and C or not C)
\max_i u_i \sum_j v_j  ::  (\max_i u_i) (\sum_j v_j)
\max_i u_i \sum_j M_{ij}  ::  \max_i (u_i \sum_j M_{ij})
\min_{0 \le k \le 5} P(K = k)  ::  min(P(K = k) for k in {0..5})
\forall a \in Real, b \in Real, a > b  ::  forall a, b in Real: a > b
Y | not A, X > 0 and C ~ N(0, 1)  ::  Y | (not A), (X > 0 and C) ~ N(0, 1)
A \perp C | X, not V_1  ::  independent(A, C | X, not V_1)
"""

MISTAKES = r"""
a/2b  ::  two ways
a/b c  ::  two ways
|a|b|c|  ::  more than one way
|a + b  ::  do not pair up
n!=1  ::  add a space
1e-3  ::  two ways
2 1/2  ::  side by side
max(1,000, 2)  ::  separators
2^n!  ::  (a^n)!
\ln a/b  ::  add brackets
\sin^{-1} a  ::  ambiguous
a > 0 & b > 0  ::  write `and`
a = 1 if A else b = 2  ::  add brackets
\prod_i u_i \prod_i v_i  ::  first product ends
U_{(1)}  ::  order statistics
\log{a}^2  ::  raised to this power
\sum_{i=1} u_i  ::  upper limit
exists x > y: x > 0  ::  `y` has no evident domain
a + * 2  ::  after `+`
(a + b  ::  never closed
a + b)  ::  closes no bracket
a if A  ::  needs its `else`
Varr(X)  ::  did you mean `Var`
ay  ::  `y` is not declared
\gamma(a)  ::  not declared
f(a, b)  ::  takes 1 argument, not 2
P(X + 1)  ::  expected a condition
E[A]  ::  its indicator
s + 1  ::  member of S
s = r  ::  member of T
s = 1  ::  is a number
w(r)  ::  member of T
q(s)  ::  in this use of `q`
P(A | a)  ::  not random
H(K | L = s)  ::  not on a value
s = argmax(w(x) for x in S)  ::  write `in`
a ~= b  ::  needs a decimal
a + inf  ::  not a number
sum(1 for x in T)  ::  finite set
\sum_x x  ::  no evident domain
\sum_{a < b} a  ::  which name varies
forall k >= 1: k > 0  ::  no evident domain
{1, 3, ..., n}  ::  consecutive
[ab]_0^1  ::  which name varies
\int f(x) dx  ::  needs limits
X ~ Normal(1)  ::  Normal(mean, variance)
X ~ Poison(1)  ::  did you mean `Poisson`
diff(E[N], p)  ::  `N` depends on `p`
limit(N/n, n, inf)  ::  `N` depends on `n`
[E[N]]_{p=0}^1  ::  `N` depends on `p`
X^+X^-  ::  two ways
2½  ::  side by side
e^-2a  ::  exponent ends
√a²  ::  root ends
E(X - a)^2  ::  raised to this power
\log P(A)/P(C)  ::  add brackets
\log (n - 1)!  ::  ((n)!)
\prod_i u_i \prod_j v_j  ::  first product ends
\frac{d}{da}(a^2) f(a)  ::  derivative ends
\frac{d}{da} f(a) \frac{d}{da} q(a)  ::  derivative ends
\int_0^12x dx  ::  one digit
\int_0^1 da f(a)  ::  before the `dx`
\int_0^1 a dq(a)  ::  takes no argument
forall x > 0: a^x >= a  ::  no evident domain
\max_{1 \le i \le n} f(i)  ::  no evident domain
\sum_{1 \le m < j \le n} u_m u_j  ::  which names vary
{u_1, ..., u_n}  ::  consecutive
P(0 < X, Y < 1)  ::  two readings
\neg A \perp C  ::  how far this `not`
X \perp Y | A and C  ::  conditions end
X \perp Y | Z, K = 1  ::  conditions end
"""


def test_the_grammars_have_no_conflicts():
    assert Lark(grammar(), parser="lalr", start="statement", strict=True).options.strict


@pytest.mark.parametrize(("written", "plain"), rows(SPELLINGS))
def test_spellings(written, plain):
    assert show(unfold(read(written))) == show(unfold(read(plain)))


@pytest.mark.parametrize(("written", "message"), rows(MISTAKES))
def test_mistakes(written, message):
    assert message in read_expression(written, SCOPE).message


@pytest.mark.parametrize(
    ("declaration", "written", "message"),
    [
        ("let y_n = 1/n", r"\sum_{n=1}^3 y_n", "does not vary with `n`"),
        ("let y_{X=1} = 3", "y_{X=2}", "not declared"),
        ("random E in Real", "E[Y]", "is a declared name"),
        ("fix y in [0, 1]", r"\max_y y", "no evident domain"),
    ],
)
def test_mistakes_after_a_declaration(declaration, written, message):
    assert message in read_expression(written, SCOPE + declaration).message


def test_let_does_not_hide_a_member_of_a_sequence():
    assert "use `assume`" in read_text("fix y : Nat -> Real\nlet y_0 = 1").body[1].message


def test_a_law_given_an_event_does_not_bound_its_variable():
    assert read_expression("W", "event A\nrandom W | A ~ Uniform(0, 1)").args[0] is build.REAL


def test_the_authors_shape_is_kept():
    assert repr(read("a - b + 0")) == "ADD(a, NEG(b), 0)"
    assert repr(read("1/0 = 1 and false")) == "AND(EQ(DIV(1, 0), 1), FALSE())"
    assert repr(read("a ~= 0.30")) == "APPROX(a, 3/10, 1/200)"


def test_only_a_fixed_value_pins_a_variable():
    conditions = read("P(A | X, Y = a, Z = X, K > 0)").args[1].args
    assert [condition.op for condition in conditions] == [Op.VALUE, Op.VALUE, Op.EQ, Op.GT]


def test_a_random_argument_is_not_averaged():
    assert unfold(read("mass(K)")).op is Op.AT


@pytest.mark.parametrize(
    ("body", "within"),
    [
        ("1/k", build.REAL),
        ("(1 + a/k)^k", build.REAL),
        ("(-1)^k/k", build.NAT),
        ("1/k!", build.NAT),
    ],
)
def test_a_limit_runs_over_integers_only_if_it_must(body, within):
    assert read(f"limit({body}, k, inf)").args[1] is within


def test_each_choice_has_its_own_name():
    scope = SCOPE + "fix y : S -> Real\nlet other(h) = argmax(h(x) for x in S)"
    calls = read_expression("{best(w), best(w), best(y), other(w)}", scope).args
    names = [call.args[0].data for call in calls]
    assert names[0] == names[1]
    assert len(set(names)) == 3


def test_a_score_holds_the_outcome_fixed():
    assert read("diff(N log(p), p)").op is Op.DERIVATIVE


@pytest.mark.parametrize(
    ("hypothesis", "body"),
    [("E[X] = a", "E[X^2]"), ("b = a^2", "b"), ("forall x in Real: f(x) = a x", "f(1)")],
)
def test_a_hypothesis_can_hide_a_dependence(hypothesis, body):
    assert (
        "depends on `a`"
        in read_expression(f"diff({body}, a)", f"{SCOPE}assume {hypothesis}").message
    )


def test_a_choice_can_hide_a_dependence():
    scope = SCOPE + "let pick = argmax(a y for y in {-1, 1})"
    assert "`pick` depends on `a`" in read_expression("limit(pick, a, 0)", scope).message


def test_varying_a_name_leaves_other_domains_alone():
    scope = "fix a in Real\nfix b in [a, inf)"
    assert read_expression("[a b]_{a=0}^1", scope) is read_expression("1 b - 0 b", scope)
