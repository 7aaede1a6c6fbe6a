"""Every Python process that a test starts loads this, unless the test passes PLAIN_PYTHON=1.

Over a third of a short process's time goes to the garbage collector, which walks the objects of
torch's modules again and again as they load, and once more at exit.
"""

import atexit
import gc
import os

if not os.environ.get("PLAIN_PYTHON"):
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
