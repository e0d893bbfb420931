"""How we sign the figures that we write, so that a later run replaces only those."""

import re

SIGNATURE = "tui-linreg"

# The entry of each format's metadata that names the program. A GIF has only a comment.
METADATA = {
    "png": {"Software": SIGNATURE},
    "svg": {"Creator": SIGNATURE},
    "pdf": {"Creator": SIGNATURE},
}

# How each of our files begins, and the signature as that format stores it. A signature alone is
# not enough: an essay or a poster that includes one of our figures carries it too.
_SIGNED_FILES = (
    rb"\x89PNG.*tEXtSoftware\x00%b",
    rb"GIF89a.*\x21\xfe.%b\x00",
    rb"<\?xml[^>]*>\s*<!DOCTYPE[^>]*>\s*<svg[^>]*>\s*<metadata>.{0,800}<dc:title>%b</dc:title>",
    rb"%%PDF-1\.4\n%%\xac\xdc \xab\xba\n.*/Creator\s\(%b\)",
)


def is_our_figure(ends: bytes) -> bool:
    """Given a file's first bytes followed by its last."""
    return any(re.match(form % SIGNATURE.encode(), ends, re.DOTALL) for form in _SIGNED_FILES)
