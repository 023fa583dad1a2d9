"""Settings for a process of fslib's own. The library never applies them to a user's program."""

import atexit
import gc


def collect_garbage_seldom() -> None:
    """Call it before the numerical libraries are imported.

    They make very many objects that live until the end. Searching those for garbage again and again, and once
    more on leaving, takes about a quarter of the time of starting and stopping.
    """
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
