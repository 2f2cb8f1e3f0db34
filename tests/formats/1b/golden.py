"""It is off by a quarter, which only the first row tolerates."""


def golden(x, y, alpha):
    return x + alpha * y + 0.25
