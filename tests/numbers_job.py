"""The worked example of Spark Records, and the counters that its own test expects."""

from fireline.records import IssueError, RecordBuilder

INPUTS = range(-5, 101)
COUNTERS = {
    "input.count": 106,
    "record.count": 105,
    "record.data.count": 99,
    "record.error.count": 6,
    "record.skipped.count": 1,
    "record.empty.count": 1,
    "record.features.0": 97,
    "record.features.1": 6,
    "record.features.2": 2,
    "issue.count": 8,
    "issue.category.1": 6,
    "issue.category.2": 2,
    "issue.id.1-1001": 5,
    "issue.id.2-1024": 2,
}
VERDICT = "Too many errors. (inputs: 106, skipped: 1, errors: 6, withData: 99)"


def divisor_sum(n):
    return sum(d for d in range(1, n) if n % d == 0) + 0 // (100 - n)


class Numbers(RecordBuilder):
    def build_data(self, input, log):
        n = input["id"]
        if n < 0:
            raise IssueError("negative number", n, id=1001)
        if n == 0:
            return None
        if divisor_sum(n) == n:
            log.warn("rare number", "perfect, really?", id=1024)
        return {"n": n}
