"""From the options to what they ask to open: data, a lesson or a course."""

import os
import sys
from argparse import Namespace
from typing import Any

import numpy as np

from ..descent import Floats
from ..engine.dataset import Dataset
from ..errors import InputError
from ..reading import Source, typed_values
from ..session.course import Course
from ..session.loading import Request, expand_home
from .console import has_braille
from .options import given_settings


def course_of(options: Namespace) -> Course:
    return Course.at(options.lesson, _settings_of(options), _source_of(options))


def request_of(options: Namespace) -> tuple[Course | None, Request]:
    if options.lesson is None:
        return None, Request.of(_settings_of(options), _source_of(options))
    course = course_of(options)
    return course, course.first_request(stage=None if options.check else 0)


def source_at(name: str) -> Source:
    if name != "-":
        return Source(expand_home(name))
    if sys.stdin is None:
        raise InputError("Standard input is closed.")
    return Source(os.dup(0))  # a copy, since the app needs number 0 for the keyboard


def _settings_of(options: Namespace) -> dict[str, Any]:
    settings = given_settings(options)
    if not has_braille():
        settings.setdefault("plain", True)
    return settings


def _source_of(options: Namespace) -> Source | Dataset | None:
    if options.xvals is not None:
        return Dataset.of(_numbers(options.xvals, "--xvals"), _numbers(options.yvals, "--yvals"))
    return None if options.file is None else source_at(options.file)


def _numbers(text: str, flag: str) -> Floats:
    return np.array([value for _, value in typed_values(text, flag)])
