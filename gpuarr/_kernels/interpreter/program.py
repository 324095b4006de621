"""Translates a formula into the interpreter's instructions."""

from __future__ import annotations

import functools
from typing import NamedTuple

from ..codegen import TAKES_TABLE
from ..formula import INPUT_KINDS, LOAD, SCALAR, TABLE, Formula
from .operations import GATHER, INT64, SHIFT, STORE, Operation, operation_for

END, PLACE, CONSTANT, SELECT = BUILT_IN = range(4)
"""The instructions that are not operations, as numbered in `cl/interpreter/interpret.cl`."""


class Instruction(NamedTuple):
    operation: Operation | int
    result: int
    operands: tuple[int, ...]
    """Registers. A table is a buffer's number, `PLACE` takes a view, and `CONSTANT` a word."""


class Program(NamedTuple):
    instructions: list[Instruction]
    registers: int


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
        operands = [self._operand(each) for each in step.arguments]
        if step.name in INPUT_KINDS:
            result = self._emit(PLACE, step.view)
            for fold, stride in zip(operands[::2], operands[1::2], strict=True):
                result = self._emit(Operation(SHIFT, (INT64,) * 3, INT64), result, fold, stride)
            if step.name == LOAD:
                result = self._emit(operation_for(GATHER, (), step.dtype), step.buffer, result)
        else:
            dtypes = tuple([steps[each].dtype for each in step.arguments])
            result = self._emit(operation_for(step.name, dtypes, step.dtype), *operands)
        self._held[position] = self._borrowed.pop()
        for argument in dict.fromkeys(step.arguments):
            if self._last_use[argument] == position and argument in self._held:
                self._borrowed.append(self._held.pop(argument))
        self._give_back()

    def add_store(self, number: int) -> None:
        """The destinations' views and buffers are numbered on from those of the inputs."""
        formula = self._formula
        value = self._operand(formula.outputs[number])
        place = self._emit(PLACE, formula.view_count + number)
        buffer = len(formula.buffer_dtypes) + number
        self._emit(operation_for(STORE, (), formula.dtypes[number]), buffer, place, value)
        self._give_back()

    def _operand(self, position: int) -> int:
        step = self._formula.steps[position]
        if step.name == SCALAR:
            return self._emit(CONSTANT, step.word)
        return step.buffer if step.name == TABLE else self._held[position]

    def _emit(self, operation: Operation | int, *operands: int) -> int:
        if isinstance(operation, Operation) and operation.name in (*TAKES_TABLE, STORE):
            self.instructions.append(Instruction(SELECT, 0, operands[:1]))
        if not self._free:
            self._free.append(self.registers)
            self.registers += 1
        result = self._free.pop()
        self._borrowed.append(result)
        self.instructions.append(Instruction(operation, result, operands))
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
    return Program([*translator.instructions, Instruction(END, 0, ())], translator.registers)
