"""A network of three layers learns to tell spirals apart, trained with Adam.

python docs/examples/neural_network.py [gpuarr|numpy|cupy] [SIZE [STEPS]]
"""

import argparse
import importlib
from itertools import pairwise

import numpy

CLASSES, HIDDEN, BATCHES = 8, 256, 4
RATE, BETA1, BETA2, EPSILON = 0.003, 0.9, 0.999, 1e-8


def loss_and_gradients(np, parameters, x, labels):
    w1, b1, w2, b2, w3, b3 = parameters
    h1 = np.tanh(x @ w1 + b1)
    h2 = np.maximum(h1 @ w2 + b2, 0)
    scores = h2 @ w3 + b3
    p = np.exp(scores - scores.max(axis=1, keepdims=True))
    p /= p.sum(axis=1, keepdims=True)
    rows = np.arange(len(x))
    loss = -np.log(p[rows, labels]).mean()

    p[rows, labels] -= 1
    d3 = p / len(x)
    d2 = (d3 @ w3.T) * (h2 > 0)
    d1 = (d2 @ w2.T) * (1 - h1**2)
    return loss, [x.T @ d1, d1.sum(axis=0), h1.T @ d2, d2.sum(axis=0), h2.T @ d3, d3.sum(axis=0)]


def run(np, size, steps):
    """The loss at each step, with batches of `size` points."""
    rng = numpy.random.default_rng(0)  # On the host, so that each library gets the same numbers.
    labels = rng.integers(CLASSES, size=BATCHES * size)
    radius = rng.uniform(0.1, 1, labels.size)
    angle = 2 * numpy.pi * labels / CLASSES + 4 * radius
    points = numpy.stack([radius * numpy.cos(angle), radius * numpy.sin(angle)], axis=1)
    points, labels = np.asarray(points, dtype=np.float32), np.asarray(labels)

    parameters = []
    for inputs, outputs in pairwise([2, HIDDEN, HIDDEN, CLASSES]):
        weights = rng.normal(0, inputs**-0.5, (inputs, outputs))
        parameters += [np.asarray(weights, dtype=np.float32), np.zeros(outputs, np.float32)]
    means = [np.zeros_like(each) for each in parameters]
    squares = [np.zeros_like(each) for each in parameters]

    losses = []
    for step in range(1, steps + 1):
        batch = slice(step % BATCHES * size, (step % BATCHES + 1) * size)
        loss, gradients = loss_and_gradients(np, parameters, points[batch], labels[batch])
        losses.append(loss)
        for i, gradient in enumerate(gradients):
            means[i] = BETA1 * means[i] + (1 - BETA1) * gradient
            squares[i] = BETA2 * squares[i] + (1 - BETA2) * gradient**2
            mean, square = means[i] / (1 - BETA1**step), squares[i] / (1 - BETA2**step)
            parameters[i] -= RATE * mean / (np.sqrt(square) + EPSILON)
    return np.stack(losses)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("library", nargs="?", default="gpuarr", choices=["gpuarr", "numpy", "cupy"])
    parser.add_argument("size", nargs="?", type=int, default=1024, help="points in a batch")
    parser.add_argument("steps", nargs="?", type=int, default=200)
    options = parser.parse_args()
    losses = run(importlib.import_module(options.library), options.size, options.steps)
    print(f"The loss went from {float(losses[0]):.4f} to {float(losses[-1]):.4f}.")


if __name__ == "__main__":
    main()
