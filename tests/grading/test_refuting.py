from proofcheck.checking import refutation
from proofcheck.checking.obligations import Question
from proofcheck.checking.outline import outline
from proofcheck.grading.refuting import ClassRefuter
from proofcheck.language.reader import read_text


def test_a_class_makes_the_checkers_own_search_once(monkeypatch):
    task = outline(read_text("fix u in Real\nhave u^2 + 17 u^4 >= 0", "<text>"))[-1]
    question, searches, search = Question(task.claim, (), task.context), [], refutation.search
    monkeypatch.setattr(refutation, "search", lambda *a: searches.append(a) or search(*a))
    refuters = [refutation.Refuter(question), ClassRefuter(question), ClassRefuter(question)]
    assert [refuter.quickly() for refuter in refuters] == [None] * 3
    assert searches == [searches[0]] * 2
    assert [refuter.passed for refuter in refuters] == [refuters[0].passed] * 3
    assert refuters[0].passed > 0
