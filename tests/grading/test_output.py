import proofcheck
from proofcheck.grading import output
from proofcheck.grading.assignment import Assignment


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
