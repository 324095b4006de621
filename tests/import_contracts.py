"""A contract for `lint-imports`, which pyproject.toml names."""

import graphlib

from importlinter import Contract, ContractCheck, fields, output


class AcyclicModules(Contract):
    """No module of a package imports itself through others, even from inside a function.

    The built-in `acyclic_siblings` asks this of whole subpackages. Ours follow NumPy's manual, and
    so need one another: `arange` uses `floor`, and `imag` uses `zeros_like`.
    """

    package = fields.StringField()

    def check(self, graph, verbose):
        modules = graph.find_descendants(self.package)
        imports = {
            each: graph.find_modules_directly_imported_by(each) & modules for each in modules
        }
        try:
            graphlib.TopologicalSorter(imports).prepare()
        except graphlib.CycleError as error:
            return ContractCheck(kept=False, metadata={"cycle": error.args[1][::-1]})
        return ContractCheck(kept=True)

    def render_broken_contract(self, check):
        output.print_error(" -> ".join(check.metadata["cycle"]))
