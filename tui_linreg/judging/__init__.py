"""The one judge of a learner's descent, whether it was watched or read from a log.

It judges three parts: the steps, the cost and the answer. `right` needs the steps proved and
nothing left unexplained. `wrong` needs a part disproved. Anything else is `unknown`.
"""
