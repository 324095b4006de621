"""Numbers as people read them."""


def duration(seconds: float) -> str:
    for unit, scale in (("us", 1e6), ("ms", 1e3)):
        if seconds * scale < 999.5:
            return f"{figure(seconds * scale)} {unit}"
    return f"{figure(seconds)} s"


def byte_count(count: float) -> str:
    if count < 999.5:
        return f"{count:.0f} B"
    for unit, scale in (("kB", 1e3), ("MB", 1e6), ("GB", 1e9)):
        if count / scale < 999.5:
            return f"{figure(count / scale)} {unit}"
    return f"{figure(count / 1e12)} TB"


def figure(value: float) -> str:
    """About three significant digits, with no exponent."""
    if value >= 99.95:
        return f"{value:,.0f}"
    return f"{value:.{1 if value >= 9.995 else 2 if value >= 0.0095 else 3}f}"
