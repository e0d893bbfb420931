"""A watched descent as a session, for the screen, figures and the history."""

from math import nan
from typing import Any

import numpy as np

from ..engine.recording import Recording
from ..errors import InputError
from ..session.plan import Plan
from ..session.session import Session
from .outcome import Descent


def session_for(descent: Descent, plan: Plan) -> Session:
    """Their own steps, at their start."""
    judgement = descent.judgement
    evidence = judgement.evidence
    if evidence is None:
        raise InputError("No descent was found, so there is nothing to draw or to export.")
    rates: Any = nan if judgement.rates is None else judgement.rates
    if np.ndim(rates):  # one for each update, and none leads on from the last row
        rates = np.append(rates, np.full(len(evidence.rows.steps) - len(rates), nan))
    m, b = evidence.rows.lines.T
    given = plan.display.changed | {"recording": Recording.of(m, b, rates), "hold": evidence.hold}
    if judgement.reference:
        given["cost"] = judgement.reference.cost
    return Session(evidence.data, Plan(given))
