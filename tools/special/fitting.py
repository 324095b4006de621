"""Finds the shortest polynomial or rational function that is close enough to a function."""

import mpmath as mp

DIGITS = 100
_NODES = 72
_MOST_TERMS = 30


def chebyshev_nodes(low, high):
    angles = (mp.mpf(2 * k + 1) / (2 * _NODES) for k in range(_NODES))
    return [low + (high - low) * (1 - mp.cospi(angle)) / 2 for angle in angles]


def spread_nodes(low, high, middle):
    """For a long range from 0 or above. About half of the nodes are below `middle`."""
    ends = (mp.mpf(x) / (x + middle) for x in (low, high))
    return [middle * t / (1 - t) for t in chebyshev_nodes(*ends)]


def value_at(terms, x):
    """The lowest power comes first."""
    return mp.fdot(terms, (x**k for k in range(len(terms))))


def fit(function, nodes, tolerance, is_rational):
    """The terms of the top and of the bottom, with a relative error within `tolerance`.

    top - f bottom is minimised by least squares, which on Chebyshev's nodes is nearly minimax. To
    make that the relative error, each node is weighted by f and by the last attempt's bottom.
    """
    values = [function(x) for x in nodes]
    bottom = [1]
    for count in range(2, _MOST_TERMS):
        above = (count + 1) // 2 if is_rational else count
        rows, sides = [], []
        for x, f in zip(nodes, values, strict=True):
            weight = 1 / value_at(bottom, x)
            rows.append(
                [weight * x**k / f for k in range(above)]
                + [-weight * x**k for k in range(1, count - above + 1)]
            )
            sides.append(weight)
        terms = _least_squares(rows, sides)
        top, bottom = terms[:above], [mp.mpf(1), *terms[above:]]
        errors = (
            abs(value_at(top, x) / value_at(bottom, x) / f - 1)
            for x, f in zip(nodes, values, strict=True)
        )
        if max(errors) < tolerance and (not is_rational or _cancels_little(bottom, nodes)):
            return top, bottom
    raise ArithmeticError(f"{_MOST_TERMS} terms are too few for {function.__name__}")


def _cancels_little(terms, nodes):
    """If so, the polynomial has no zero in the range, and rounding does it little harm."""
    sizes = [abs(term) for term in terms]
    return all(value_at(sizes, x) < 2 * value_at(terms, x) for x in nodes)


def _least_squares(rows, sides):
    columns = [list(column) for column in zip(*rows, strict=True)]
    lengths = [mp.norm(column) for column in columns]
    columns = [[x / n for x in column] for column, n in zip(columns, lengths, strict=True)]
    gram = mp.matrix([[mp.fdot(a, b) for a in columns] for b in columns])
    solution = mp.lu_solve(gram, [mp.fdot(column, sides) for column in columns])
    return [x / length for x, length in zip(solution, lengths, strict=True)]
