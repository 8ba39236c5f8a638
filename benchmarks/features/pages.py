"""Every page, as each role that may open it."""

import sys
from statistics import median

from benchmarks.timing import figures
from tests.pages import answered, furnish, pages


def measure(stage, times):
    furnish(stage.study)
    for page in pages(stage.study):
        first = page.get()
        assert answered(page, first.status), f"{page} answered {first.status}"
        if first.status == 200:
            later = [page.get() for _ in range(3)]
            seconds, queries = median(each.seconds for each in later), max(each.queries for each in later)
            figures.append({"page": str(page), "seconds": seconds, "first": first.seconds, "queries": queries})
            if first.seconds > 0.2:
                print(f"{page}: {seconds:.2f} s, at first {first.seconds:.2f} s, {queries} queries", file=sys.stderr)
