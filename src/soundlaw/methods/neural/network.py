"""The recurrent encoder-decoder of Prickett (2019), with many networks trained as one batch.

Unlike a textbook LSTM, one state passes through all layers and then on to the next position, and the decoder
reads its own output, never the target.
"""

from functools import partial
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array

Weights = dict[str, Array]
State = tuple[Array, Array]
Batch = tuple[Any, Any, Any]

_DECAY, _EPSILON = 0.9, 1e-7


def shapes(features: int, hidden: int, layers: int) -> dict[str, tuple[int, ...]]:
    """Matrices are input × output."""
    gates = 4 * hidden
    named = {"in_W": (features, hidden), "in_b": (hidden,), "ctx_W": (hidden, features), "ctx_b": (features,)}
    for layer in range(1, layers + 1):
        named |= {f"enc{layer}_W": (hidden, gates), f"enc{layer}_U": (hidden, gates), f"enc{layer}_b": (gates,)}
        named |= {f"dec{layer}_W": (features, gates), f"dec{layer}_U": (hidden, gates), f"dec{layer}_b": (gates,)}
        named |= {f"dec{layer}_V": (hidden, features), f"dec{layer}_d": (features,)}
    return named


def initial_weights(sizes: dict[str, tuple[int, ...]], rng: np.random.Generator) -> dict[str, np.ndarray]:
    """Zero biases, orthogonal recurrent matrices in the encoder, and Glorot's uniform draws elsewhere."""
    weights = {}
    for name, shape in sizes.items():
        if len(shape) == 1:
            weights[name] = np.zeros(shape)
        elif name.startswith("enc") and name.endswith("_U"):
            basis, triangle = np.linalg.qr(rng.standard_normal(shape[::-1]))
            weights[name] = (basis * np.sign(triangle.diagonal())).T
        else:
            weights[name] = rng.uniform(-1, 1, shape) * np.sqrt(6 / sum(shape))
    return {name: values.astype(np.float32) for name, values in weights.items()}


def _gate(activation: Array) -> Array:
    return jnp.clip(0.2 * activation + 0.5, 0, 1)


def outputs(weights: Weights, inputs: Array) -> Array:
    """One network's outputs. Both they and the inputs are forms × positions × features."""
    layers = range(1, 1 + sum(name.endswith("_V") for name in weights))

    def encode(state: State, segment: Array) -> tuple[State, None]:
        hidden, cell = state
        below = segment @ weights["in_W"] + weights["in_b"] + hidden
        for layer in layers:
            w, u, b = (weights[f"enc{layer}_{part}"] for part in "WUb")
            forget, write, read, update = jnp.split(below @ w + hidden @ u + b, 4, axis=-1)
            cell = jnp.tanh(_gate(forget) * cell + _gate(write) * jnp.tanh(update))
            below = hidden = _gate(read) * cell
        return (hidden, cell), None

    def decode(carried: tuple[State, Array], _: None) -> tuple[tuple[State, Array], Array]:
        (hidden, cell), segment = carried
        for layer in layers:
            w, u, b, v, d = (weights[f"dec{layer}_{part}"] for part in "WUbVd")
            write, forget, update, read = jnp.split(segment @ w + hidden @ u + b, 4, axis=-1)
            cell = _gate(forget) * cell + _gate(write) * jnp.tanh(update)
            hidden = _gate(read) * jnp.tanh(cell)
            segment = jnp.tanh(hidden @ v + d)
        return ((hidden, cell), segment), segment

    blank = jnp.zeros((len(inputs), len(weights["in_b"])))
    state, _ = jax.lax.scan(encode, (blank, blank), inputs.swapaxes(0, 1))
    context = state[0] @ weights["ctx_W"] + weights["ctx_b"]
    return jax.lax.scan(decode, (state, context), length=inputs.shape[1])[1].swapaxes(0, 1)


def loss(weights: Weights, inputs: Array, targets: Array, shares: Array) -> Array:
    """The mean squared error, with each form counting by its share."""
    return shares @ ((outputs(weights, inputs) - targets) ** 2).mean(axis=(1, 2))


def _step(weights: Weights, squares: Weights, batch: Batch, rate: float) -> tuple[Weights, Weights]:
    """RMSprop: each weight's step is its gradient over the root of its recent mean squared gradient."""
    gradient = jax.grad(loss)(weights, *batch)
    squares = {name: _DECAY * squares[name] + (1 - _DECAY) * gradient[name] ** 2 for name in weights}
    moved = {name: weights[name] - rate * gradient[name] / (jnp.sqrt(squares[name]) + _EPSILON) for name in weights}
    return moved, squares


# A call maps over the networks one after another, so that only one network's activations are in memory.
@partial(jax.jit, donate_argnums=(0, 1))
def _epoch(weights: Weights, squares: Weights, batches: Batch, rate: float) -> tuple[Weights, Weights]:
    def one(network: tuple[tuple[Weights, Weights], Batch]) -> tuple[Weights, Weights]:
        return jax.lax.scan(lambda state, batch: (_step(*state, batch, rate), None), *network)[0]

    return jax.lax.map(one, ((weights, squares), batches))


@jax.jit
def _evaluate(weights: Weights, inputs: Array) -> Array:
    return jax.lax.map(lambda network: outputs(*network), (weights, inputs))


class Networks:
    """Every start, once for each language. A batch has inputs, targets and shares, by language."""

    def __init__(self, starts: list[dict[str, np.ndarray]], languages: int) -> None:
        self._grid = (languages, len(starts))
        self._weights = {name: jnp.asarray(np.stack([own[name] for own in starts] * languages)) for name in starts[0]}
        self._squares = {name: jnp.asarray(np.zeros(own.shape, "f4")) for name, own in self._weights.items()}

    def evaluate(self, inputs: np.ndarray) -> np.ndarray:
        """The outputs, by language and start."""
        produced = _evaluate(self._weights, np.repeat(inputs, self._grid[1], axis=0))
        return np.asarray(produced).reshape(*self._grid, *produced.shape[1:])

    def train(self, batch: Batch, updates: int, rate: float, rng: np.random.Generator) -> None:
        """One epoch, with each run's mappings shuffled and dealt out to the updates."""
        (languages, runs), mappings = self._grid, batch[0].shape[1]
        places = -(-mappings // updates) * updates
        order = np.tile(rng.permuted(np.tile(np.arange(places), (runs, 1)), axis=1), (languages, 1))
        order = order.reshape(languages * runs, updates, -1)
        language = np.repeat(np.arange(languages), runs)[:, None, None]
        inputs, targets, shares = (own[language, order % mappings].astype("f4") for own in batch)
        dealt = (inputs, targets, shares * (order < mappings) * updates)
        self._weights, self._squares = _epoch(self._weights, self._squares, dealt, rate)
