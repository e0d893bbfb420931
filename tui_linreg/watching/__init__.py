"""Running a learner's program, finding its descent by the numbers, and having that judged.

`running` starts the program under the `recorder`, which brings back a `record` of its loops.
`guessing` proposes which numbers are m, b, x and y, and `search` tests each guess on the judge.
`claims` adds what the program printed, `outcome` words the verdict, and `viewing` shows it.
"""
