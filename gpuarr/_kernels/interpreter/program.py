"""Translates a formula into the interpreter's instructions."""

from __future__ import annotations

import functools
from typing import NamedTuple

from ..codegen import TAKES_TABLE
from ..formula import INPUT_KINDS, LOAD, ROW, SCALAR, TABLE, Formula
from .operations import SHIFT, STORE, Operation, common_sets, gathering, lower, storing

END, PLACE, CONSTANT, SELECT = BUILT_IN = range(4)
"""The instructions that are not operations, as numbered in `cl/interpreter/interpret.cl`."""


class Instruction(NamedTuple):
    operation: Operation | int
    result: int
    operands: tuple[int, ...] = ()
    """Registers. The one that stands for a table is not read."""
    number: int = 0
    """The view of `PLACE`, the word of `CONSTANT`, or the buffer of `SELECT`."""


class Program(NamedTuple):
    instructions: list[Instruction]
    registers: int
    operations: frozenset[Operation]


class _Translator:
    """Scalars are fetched again at each use, so that a hundred of them hold no registers."""

    def __init__(self, formula: Formula) -> None:
        self._formula = formula
        self._last_use = {
            argument: position
            for position, step in enumerate(formula.steps)
            for argument in step.arguments
        } | dict.fromkeys(formula.outputs, len(formula.steps))
        self._held: dict[int, int] = {}
        self._free: list[int] = []
        self._borrowed: list[int] = []
        """Registers that are free again after this step."""
        self.instructions: list[Instruction] = []
        self.registers = 0

    def add_step(self, position: int) -> None:
        steps = self._formula.steps
        step = steps[position]
        if step.name in (SCALAR, TABLE):
            return
        if step.name in INPUT_KINDS:
            operands = [self._operand(each) for each in step.arguments]
            result = self._emit(PLACE, number=step.view)
            for fold, stride in zip(operands[::2], operands[1::2], strict=True):
                result = self._emit(SHIFT, result, fold, stride)
            if step.name == LOAD:
                self._emit(gathering(step.dtype), 0, result, number=step.buffer)
        elif step.name.startswith(ROW):  # Never run: a plain reduction takes its place.
            self._emit(END)
        else:
            dtypes = tuple([steps[each].dtype for each in step.arguments])
            operation, taken, wrap = lower(step.name, dtypes, step.dtype)
            operands = [self._operand(each) for each in step.arguments]
            table = steps[step.arguments[0]].buffer
            result = self._emit(operation, *[operands[each] for each in taken], number=table)
            if wrap is not None:
                self._emit(wrap, result)
        self._held[position] = self._borrowed.pop()
        for argument in dict.fromkeys(step.arguments):
            if self._last_use[argument] == position and argument in self._held:
                self._borrowed.append(self._held.pop(argument))
        self._give_back()

    def add_store(self, number: int) -> None:
        """The destinations' views and buffers are numbered on from those of the inputs."""
        formula = self._formula
        value = self._operand(formula.outputs[number])
        place = self._emit(PLACE, number=formula.view_count + number)
        buffer = len(formula.buffer_dtypes) + number
        self._emit(storing(formula.dtypes[number]), 0, place, value, number=buffer)
        self._give_back()

    def _operand(self, position: int) -> int:
        step = self._formula.steps[position]
        if step.name == SCALAR:
            return self._emit(CONSTANT, number=step.word)
        return 0 if step.name == TABLE else self._held[position]

    def _emit(self, operation: Operation | int, *operands: int, number: int = 0) -> int:
        if isinstance(operation, Operation) and operation.name in (*TAKES_TABLE, STORE):
            self.instructions.append(Instruction(SELECT, 0, (), number))
        if not self._free:
            self._free.append(self.registers)
            self.registers += 1
        result = self._free.pop()
        self._borrowed.append(result)
        self.instructions.append(Instruction(operation, result, operands, number))
        return result

    def _give_back(self) -> None:
        self._free += self._borrowed
        self._borrowed.clear()


@functools.lru_cache(maxsize=1024)
def translate(formula: Formula) -> Program:
    """All stores come last, since a destination may be one of the inputs."""
    translator = _Translator(formula)
    for position in range(len(formula.steps)):
        translator.add_step(position)
    for number in range(len(formula.outputs)):
        translator.add_store(number)
    instructions = [*translator.instructions, Instruction(END, 0)]
    operations = (each.operation for each in instructions if isinstance(each.operation, Operation))
    return Program(instructions, translator.registers, frozenset(operations))


def is_common(formula: Formula) -> bool:
    """Whether a common interpreter can run it. Any other takes as long to build as the formula."""
    return translate(formula).operations <= common_sets()[-1]
