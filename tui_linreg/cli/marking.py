"""Several programs or logs: a row for each, and the totals."""

import os
from collections.abc import Callable, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from ..errors import InputError
from ..formatting import printable
from ..judging.finding import RIGHT, UNKNOWN
from ..judging.verdict import PARTS, Judgement
from ..output.marks import UNREADABLE, Mark, marks_csv, marks_table, totals
from ..progress import Progress, progress_line
from ..reading import Source
from ..session.loading import expand_home
from .console import BAD_INPUT, FAILURE, SUCCESS, complain, print_json
from .outputs import Outputs
from .submissions import Submission, SubmissionKind, handed_in, is_folder

_MOST_LISTED = 12  # of the files that were left out


class Judged(NamedTuple):
    """What a program and a log have in common."""

    judgement: Judgement
    json: dict[str, Any]
    remark: str = ""  # for the feedback: where the fault is, or the program's own error
    error: str = ""
    has_numbers: bool = False  # that may be a descent's, even if they could not be judged


class Marked(NamedTuple):
    submission: Submission
    mark: Mark
    json: dict[str, Any]
    is_no_attempt: bool  # nothing went wrong in it, and it has no descent


class Marker(NamedTuple):
    kind: SubmissionKind
    judge: Callable[[str, Progress], Judged]  # given a path
    unjudged: Callable[[Judgement], Judged]  # so that every row of the JSON has the same keys


def is_a_class(names: list[str], outputs: Outputs) -> bool:
    return len(names) > 1 or is_folder(names[0]) or outputs.marks is not None


def mark_all(
    names: list[str], marker: Marker, outputs: Outputs, inputs: Sequence[os.stat_result]
) -> int:
    """One at a time, since programs that share a folder may write and read the same files."""
    outputs.refuse_several(marker.kind.noun)
    submissions, left_out = handed_in(names, marker.kind)
    inputs = list(inputs)
    for submission in submissions:
        inputs += Source(expand_home(submission.path)).identity()
    outputs.check(inputs)

    results = []
    with progress_line(f"Marking {len(submissions):,}") as progress:
        for done, submission in enumerate(submissions):
            results.append(_marked(submission, marker, _holding(progress, done / len(submissions))))
    results, others = _one_for_each_student(results)
    _report(results, left_out + others, outputs)

    marks = [result.mark for result in results]
    if outputs.marks:
        outputs.marks.save([marks_csv(marks)], inputs)
    if any(mark.verdict == UNREADABLE for mark in marks):
        return BAD_INPUT
    return SUCCESS if all(mark.verdict == RIGHT for mark in marks) else FAILURE


def _holding(progress: Progress, share: float) -> Progress:
    """Show the share of the class that is done, whatever one submission says of its own."""
    progress(share)
    return lambda _: progress(share)


def _marked(submission: Submission, marker: Marker, progress: Progress) -> Marked:
    judged = _judged(submission, marker, progress)
    judgement = judged.judgement
    steps, cost, answer = (judgement.parts[part] for part in PARTS)
    mark = Mark(
        name=submission.name,
        verdict=judgement.verdict,
        steps=steps,
        cost=cost,
        answer=answer,
        cause=" ".join(judgement.faults),
        first_wrong_step=judgement.first_wrong_step,
        error=judged.error,
        slope=judgement.slope,
        intercept=judgement.intercept,
        converged=judgement.converged,
        feedback=_feedback(judged),
        file=submission.path,
    )
    has_nothing = judgement.verdict == UNKNOWN and judgement.evidence is None
    return Marked(
        submission, mark, judged.json, has_nothing and not (judged.error or judged.has_numbers)
    )


def _judged(submission: Submission, marker: Marker, progress: Progress) -> Judged:
    try:
        if is_folder(submission.path):
            raise InputError(f"{printable(submission.path)} holds no {marker.kind.noun}.")
        return marker.judge(submission.path, progress)
    except InputError as error:
        message = str(error)
    except Exception as error:  # even a fault of ours must not cost the others their marks
        message = printable(f"{submission.path}: judging it failed, with {error!r}.")
    return marker.unjudged(Judgement(UNREADABLE, message, dict.fromkeys(PARTS, UNKNOWN)))


def _feedback(judged: Judged) -> str:
    judgement = judged.judgement
    sentences = [f"{judgement.verdict.capitalize()}: {judgement.message}"]
    if judgement.verdict == RIGHT and judgement.converged is False:
        sentences += judgement.details[:1]  # which says why not
    return " ".join([*sentences, judged.remark]).strip()


def _one_for_each_student(results: list[Marked]) -> tuple[list[Marked], list[str]]:
    """A subfolder with one attempt gets one row. With more, we do not guess which is meant."""
    kept, left_out = [], []
    for student, group in groupby(results, key=lambda result: result.submission.student):
        theirs = list(group)
        attempts = [result for result in theirs if not result.is_no_attempt]
        if len(theirs) == 1:
            attempts = theirs
        if student and len(attempts) == 1:
            (attempt,) = attempts
            kept.append(attempt._replace(mark=attempt.mark._replace(name=student)))
            left_out += [other.mark.name for other in theirs if other is not attempt]
        else:
            kept += theirs
    return kept, left_out


def _report(results: list[Marked], left_out: list[str], outputs: Outputs) -> None:
    marks = [result.mark for result in results]
    if left_out:
        names = [printable(name) for name in left_out[:_MOST_LISTED]]
        if len(left_out) > _MOST_LISTED:
            names.append(f"and {len(left_out) - _MOST_LISTED:,} more")
        complain(f"Passed over, as modules, data or extra files: {', '.join(names)}.")
    for mark in marks:
        if mark.verdict == UNREADABLE:
            complain(mark.feedback.partition(": ")[2])
    if outputs.json:
        print_json([{"log": one.mark.file, "name": one.mark.name} | one.json for one in results])
    else:
        print(f"{marks_table(marks)}\n\n{totals(marks)}")
