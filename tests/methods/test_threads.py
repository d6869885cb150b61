import time
from types import SimpleNamespace

from netcord import progress
from netcord.methods.threads import in_threads


def test_the_whole_is_tracked_before_any_of_its_tasks():
    labels = []

    def track(steps, label, total):
        if label == "whole":
            time.sleep(0.05)  # As when a terminal loads its progress bar.
        labels.append(label)
        return steps

    with progress.listening(SimpleNamespace(track=track)):
        totals = in_threads(lambda n: sum(progress.track(range(n), "part")), [4, 2, 3], "whole")
    assert (totals, labels) == ([6, 1, 3], ["whole", "part", "part", "part"])
