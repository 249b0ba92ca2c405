import proofcheck
from proofcheck.grading import output
from proofcheck.grading.assignment import Assignment
from proofcheck.grading.pages import feedback_page


def test_an_interrupted_run_leaves_no_sheet(assignment, tmp_path):
    folder = tmp_path / "marks"
    output.prepare(folder)
    grades = output.recorded(
        proofcheck.grade(assignment, assignment), Assignment(assignment), folder
    )
    next(grades)
    assert (folder / ".gradebook.csv").exists()
    grades.close()
    assert [path.name for path in folder.glob("*.csv")] == [output.OVERRIDES]


def test_a_page_tells_the_student_that_review_is_no_verdict(assignment, tmp_path):
    (tmp_path / "scan.proof").write_text("%PDF")
    (graded,) = proofcheck.grade(assignment, tmp_path / "scan.proof", jobs=1)
    page = feedback_page(graded)
    assert page.count("the file is binary") == 1
    assert "has not been marked wrong" in page
