import re


class Filter:
    """Rounds every decimal number to two places."""

    def __init__(self, out):
        self.out = out

    def write(self, line):
        return self.out.write(re.sub(r"\d+\.\d+", lambda number: f"{float(number[0]):.2f}", line))

    def close(self):
        return self.out.close()
