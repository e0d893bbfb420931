"""Judging a run of which only a little was shown: every nth line, costs alone, or the last line.

There is no row before to check a row from. So we replay likely programs from a start, and see
which of them would have printed the same numbers: `shortlist` lists the programs, `screening` and
`matching` test them, and `search` weighs what fits.
"""
